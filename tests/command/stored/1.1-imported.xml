<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.1">
 <run ranks="0-3" threshold="0.01">
  <fact kind="program" name="cavity" value="./bin/cavity" ranks="0-3"/>
  <fact kind="source" name="PETSc's nested log, from whose ratios the calls and metrics are estimated" ranks="0-3"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Estimated from PETSc's rates and times"/>
  <metric path="mpi/bytes" combine="sum" unit="B" label="Sent and received" description="Estimated from PETSc's rates and times"/>
  <metric path="mpi/reductions" combine="sum" label="Reductions" description="Estimated from PETSc's rates and times"/>
 </run>
 <nodes count="2">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="36000000000 8000000000 0 10000000000 2 0" self="16000000000 0 0 0 0 0" calls="4 0 0 0 0 0" per-call="0 0 0" unknown="call-times spread ranks threads mpi loops metrics min-rank">
   <amount metric="2" values="200 200 0 200 0 0"/>
  </node>
  <node depth="1" name="dot" hash="7e5f894dfb37d1a3" time="20000000000 0 0 0 0 0" self="20000000000 0 0 0 0 0" calls="4 0 0 0 0 0" per-call="0 0 0" unknown="exact-calls call-times extremes spread ranks threads mpi loops kind metrics">
   <amount metric="2" values="200 200 0 200 0 0"/>
  </node>
 </nodes>
 <page>
  <finding>
   <part text="Most self time: "/>
   <part text="dot" node="1"/>
   <part text=", 5.00 s (50.0%); "/>
   <part text="Main Stage" node="0"/>
   <part text=" (outside all events), 4.00 s (40.0%)."/>
  </finding>
  <finding>
   <part text="Imbalance in "/>
   <part text="Main Stage" node="0"/>
   <part text=": rank 2 takes 10.0 s against a mean of 9.00 s. If that is work and not waiting, perfect balance would save 1.00 s (10.0% of the run)."/>
  </finding>
 </page>
 <script xmlns="http://www.w3.org/1999/xhtml"></script>
</nestlog>
