<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.1">
 <run ranks="0-1" detail="0-1" started="2026-12-26T11:48:12Z" threshold="0.01">
  <fact kind="program" name="play" value="./play" ranks="0-1"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0-1"/>
  <fact kind="host" name="node7" ranks="0-1"/>
  <fact kind="pair-cost" name="1500" ranks="0-1"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
 </run>
 <nodes count="2">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="30000000 10000000 0 20000000 1 100000000000000" self="22000000 6000000 0 16000000 1 100000000000000" calls="2 1 0 1 0 0" per-call="10000000 20000000 100000000000000">
   <rows values="0 0 1 10000000 6000000; 1 0 1 20000000 16000000"/>
  </node>
  <node depth="1" name="flux" hash="73c5996016ab35e7" time="8000000 4000000 0 4000000 0 0" self="8000000 4000000 0 4000000 0 0" calls="4000 2000 0 2000 0 0" per-call="2000 2000 0">
   <rows values="0 0 2000 4000000 4000000; 1 0 2000 4000000 4000000"/>
  </node>
 </nodes>
 <page>
  <finding>
   <part text="Most self time: "/>
   <part text="Main Stage" node="0"/>
   <part text=" (outside all events), 11.0 ms (55.0%); "/>
   <part text="flux" node="1"/>
   <part text=", 4.00 ms (20.0%)."/>
  </finding>
  <finding>
   <part text="Imbalance in "/>
   <part text="Main Stage" node="0"/>
   <part text=": rank 1 on node7 takes 20.0 ms against a mean of 15.0 ms. If that is work and not waiting, perfect balance would save 5.00 ms (25.0% of the run)."/>
  </finding>
  <finding>
   <part text="Too short to time well: "/>
   <part text="flux" node="1"/>
   <part text=" has 2000 calls a rank of 2.00 us each, and timing them costs about 3.00 ms (15.0% of the run). Built-in metrics make a begin and its end cost 1.50 us: run without NESTLOG_METRICS, or time the loop around them instead."/>
  </finding>
 </page>
 <script xmlns="http://www.w3.org/1999/xhtml"></script>
</nestlog>
