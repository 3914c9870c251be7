<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.0">
 <run ranks="0-1" threshold="0.01">
  <fact kind="program" name="cavity" value="./bin/cavity" ranks="0-1"/>
  <fact kind="source" name="PETSc's nested log, from whose ratios the calls and metrics are estimated" ranks="0-1"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Estimated from PETSc's mean rate and mean time"/>
  <metric path="mpi/bytes" combine="sum" unit="B" label="Sent and received" description="Estimated from PETSc's mean rate and mean time"/>
  <metric path="mpi/reductions" combine="sum" label="Reductions" description="Estimated from PETSc's mean rate and mean time"/>
 </run>
 <nodes count="4">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="20000000000 0 0 0 0 0" self="4000000000 0 0 0 0 0" calls="2 0 0 0 0 0" per-call="0 0 0" unknown="call-times extremes spread ranks threads mpi loops metrics"/>
  <node depth="1" name="KSPSolve" hash="756478fad4fd5339" time="16000000000 0 0 0 0 0" self="5000000000 0 0 0 0 0" calls="8 0 0 0 0 0" per-call="0 0 0" unknown="exact-calls call-times extremes spread ranks threads mpi loops kind metrics"/>
  <node depth="2" name="MatMult" hash="f2936d8bc3d23e4c" time="10000000000 4000000000 1 6000000000 0 0" self="10000000000 0 0 0 0 0" calls="96 0 0 0 0 0" per-call="0 0 0" unknown="exact-calls call-times spread ranks threads mpi loops kind metrics">
   <amount metric="0" values="2500000000 2500000000 0 2500000000 0 0"/>
  </node>
  <node depth="2" name="other" kind="other" hash="a9fce5599e7bd340" time="1000000000 0 0 0 0 0" self="1000000000 0 0 0 0 0" calls="24 0 0 0 0 0" per-call="0 0 0" unknown="exact-calls call-times extremes spread ranks threads mpi loops metrics"/>
 </nodes>
 <page>
  <finding text="Most self time: KSPSolve/MatMult, 5.00 s (50.0%); KSPSolve, 2.50 s (25.0%); Main Stage (outside all events), 2.00 s (20.0%)." node="2"/>
  <finding text="Imbalance in KSPSolve/MatMult: rank 0 takes 6.00 s against a mean of 5.00 s. If that is work and not waiting, perfect balance would save 1.00 s (10.0% of the run)." node="2"/>
 </page>
 <script xmlns="http://www.w3.org/1999/xhtml"></script>
</nestlog>
