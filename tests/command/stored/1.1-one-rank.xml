<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.1">
 <run ranks="0" detail="0" started="2026-12-26T11:48:12Z" elapsed="20000000" threshold="0.01">
  <fact kind="program" name="play" value="./play" ranks="0"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0"/>
  <fact kind="host" name="node7" ranks="0"/>
  <fact kind="pair-cost" name="1500" ranks="0"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
 </run>
 <nodes count="2">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="10000000 10000000 0 10000000 0 0" self="6000000 6000000 0 6000000 0 0" calls="1 1 0 1 0 0" per-call="0 0 0" unknown="call-times">
   <rows values="0 0 1 10000000 6000000"/>
  </node>
  <node depth="1" name="flux" hash="73c5996016ab35e7" time="4000000 4000000 0 4000000 0 0" self="4000000 4000000 0 4000000 0 0" calls="2000 2000 0 2000 0 0" per-call="0 0 0" unknown="call-times">
   <rows values="0 0 2000 4000000 4000000"/>
  </node>
 </nodes>
 <page>
  <finding>
   <part text="Most self time: "/>
   <part text="Main Stage" node="0"/>
   <part text=" (outside all events), 6.00 ms (30.0%); "/>
   <part text="flux" node="1"/>
   <part text=", 4.00 ms (20.0%)."/>
  </finding>
 </page>
 <script xmlns="http://www.w3.org/1999/xhtml"></script>
</nestlog>
