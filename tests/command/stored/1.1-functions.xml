<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.1">
 <run ranks="0-1" detail="0-1" started="2026-12-26T13:09:07Z" threshold="0.01">
  <fact kind="program" name="callers" value="./callers" ranks="0-1"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0-1"/>
  <fact kind="host" name="node1" ranks="0-1"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
  <metric path="mpi/bytes_received" combine="sum" unit="B" label="Bytes received" description="What MPI handed to the program, file reads included"/>
  <metric path="mpi/bytes_sent" combine="sum" unit="B" label="Bytes sent" description="What the program handed to MPI, file writes included"/>
  <metric path="mpi/messages_sent" combine="sum" label="Messages sent" description="Point-to-point sends and one-sided updates"/>
  <metric path="mpi/reductions" combine="sum" label="Reductions" description="Reductions and scans, once on each rank that takes part"/>
 </run>
 <nodes count="24">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="413657371 206821533 0 206835838 1 204633025" self="3608990 1786158 1 1822832 0 1344982276" outside-mpi="409761220 203221111 1 206540109 0 11015747724004" calls="2 1 0 1 0 0" per-call="206821533 206835838 204633025">
   <amount metric="1" values="4016 2008 0 2008 0 0"/>
   <amount metric="2" values="4016 2008 0 2008 0 0"/>
   <amount metric="4" values="1004 502 0 502 0 0"/>
   <rows values="0 0 1 206821533 1822832 1 2008 2 2008 4 502; 1 0 1 206835838 1786158 1 2008 2 2008 4 502"/>
  </node>
  <node depth="1" name="solve" hash="59f3f716659e556f" time="409500574 204749768 1 204750806 0 1077444" self="11316160 4401199 1 6914961 0 6318999392644" outside-mpi="406152230 201434953 1 204717277 0 10773650840976" calls="2 1 0 1 0 0" per-call="204749768 204750806 1077444">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <rows values="0 0 1 204750806 6914961 1 4 2 4 4 1; 1 0 1 204749768 4401199 1 4 2 4 4 1"/>
  </node>
  <node depth="2" name="forward" kind="function" category="/app/callers" hash="b2e60daa67b3fc90" time="3348344 33529 0 3314815 1 10766837813796" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <lines file="/app/callers.c" values="22 0 0"/>
   <rows values="0 0 0 33529 0 1 4 2 4 4 1; 1 0 0 3314815 0 1 4 2 4 4 1"/>
  </node>
  <node depth="3" name="exchange" kind="function" category="/app/callers" hash="4c720b25cb230db9" time="3348344 33529 0 3314815 1 10766837813796" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <lines file="/app/callers.c" values="15 0 2"/>
   <rows values="0 0 0 33529 0 1 4 2 4 4 1; 1 0 0 3314815 0 1 4 2 4 4 1"/>
  </node>
  <node depth="4" name="MPI_Allreduce" category="mpi" hash="9f7ae3e62143bc86" time="3348344 33529 0 3314815 1 10766837813796" self="3348344 33529 0 3314815 1 10766837813796" outside-mpi="0 0 0 0 0 0" calls="2 1 0 1 0 0" per-call="33529 3314815 10766837813796">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <rows values="0 0 1 33529 33529 1 4 2 4 4 1; 1 0 1 3314815 3314815 1 4 2 4 4 1"/>
  </node>
  <node depth="2" name="kernel" kind="function" category="/app/callers" hash="cfbceaa861d49d66" time="394836070 197033754 1 197802316 0 590687547844" self="394836070 197033754 1 197802316 0 590687547844" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <lines file="/app/callers.c" values="58 96 0"/>
   <rows values="0 0 0 197802316 197802316; 1 0 0 197033754 197033754"/>
  </node>
  <node depth="1" name="main" kind="function" category="/app/callers" hash="a9da690140ede922" time="547807 247895 0 299912 1 2705768289" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="4008 2004 0 2004 0 0"/>
   <amount metric="2" values="4008 2004 0 2004 0 0"/>
   <amount metric="4" values="1002 501 0 501 0 0"/>
   <lines file="/app/callers.c" values="86 0 0; 87 0 0; 88 0 0; 89 0 0; 90 0 0; 92 0 0; 100 0 2"/>
   <rows values="0 0 0 247895 0 1 2004 2 2004 4 501; 1 0 0 299912 0 1 2004 2 2004 4 501"/>
  </node>
  <node depth="2" name="MPI_Finalize" category="mpi" hash="057213211ac41f6a" time="105956 21381 0 84575 1 3993481636" self="105956 21381 0 84575 1 3993481636" outside-mpi="0 0 0 0 0 0" calls="2 1 0 1 0 0" per-call="21381 84575 3993481636">
   <rows values="0 0 1 21381 21381; 1 0 1 84575 84575"/>
  </node>
  <node depth="2" name="deep" kind="function" category="/app/callers" hash="4160b32f4270ed66" time="71806 35302 1 36504 0 1444804" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="52 0 0"/>
   <rows values="0 0 0 36504 0 1 400 2 400 4 100; 1 0 0 35302 0 1 400 2 400 4 100"/>
  </node>
  <node depth="3" name="sized" kind="function" category="/app/callers" hash="d4e0276ab912efbd" time="71806 35302 1 36504 0 1444804" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="37 0 0"/>
   <rows values="0 0 0 36504 0 1 400 2 400 4 100; 1 0 0 35302 0 1 400 2 400 4 100"/>
  </node>
  <node depth="4" name="exchange" kind="function" category="/app/callers" hash="38556684f3c88b44" time="71806 35302 1 36504 0 1444804" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="15 0 200"/>
   <rows values="0 0 0 36504 0 1 400 2 400 4 100; 1 0 0 35302 0 1 400 2 400 4 100"/>
  </node>
  <node depth="5" name="MPI_Allreduce" category="mpi" hash="a482cd1479636b3d" time="71806 35302 1 36504 0 1444804" self="71806 35302 1 36504 0 1444804" outside-mpi="0 0 0 0 0 0" calls="200 100 0 100 0 0" per-call="240 3074 1670872926">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <rows values="0 0 100 36504 36504 1 400 2 400 4 100; 1 0 100 35302 35302 1 400 2 400 4 100"/>
  </node>
  <node depth="2" name="exchange" kind="function" category="/app/callers" hash="f6487e578d1a22cb" time="10515 1382 0 9133 1 60078001" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <lines file="/app/callers.c" values="15 0 2"/>
   <rows values="0 0 0 1382 0 1 4 2 4 4 1; 1 0 0 9133 0 1 4 2 4 4 1"/>
  </node>
  <node depth="3" name="MPI_Allreduce" category="mpi" hash="04c69a3544c3fcc8" time="10515 1382 0 9133 1 60078001" self="10515 1382 0 9133 1 60078001" outside-mpi="0 0 0 0 0 0" calls="2 1 0 1 0 0" per-call="1382 9133 60078001">
   <amount metric="1" values="8 4 0 4 0 0"/>
   <amount metric="2" values="8 4 0 4 0 0"/>
   <amount metric="4" values="2 1 0 1 0 0"/>
   <rows values="0 0 1 1382 1382 1 4 2 4 4 1; 1 0 1 9133 9133 1 4 2 4 4 1"/>
  </node>
  <node depth="2" name="forward" kind="function" category="/app/callers" hash="2b26531f44911803" time="123413 58006 1 65407 0 54774801" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="22 0 0"/>
   <rows values="0 0 0 65407 0 1 400 2 400 4 100; 1 0 0 58006 0 1 400 2 400 4 100"/>
  </node>
  <node depth="3" name="exchange" kind="function" category="/app/callers" hash="8c5cd694efe40ba2" time="123413 58006 1 65407 0 54774801" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="15 0 200"/>
   <rows values="0 0 0 65407 0 1 400 2 400 4 100; 1 0 0 58006 0 1 400 2 400 4 100"/>
  </node>
  <node depth="4" name="MPI_Allreduce" category="mpi" hash="2267f74cfc43ac73" time="123413 58006 1 65407 0 54774801" self="123413 58006 1 65407 0 54774801" outside-mpi="0 0 0 0 0 0" calls="200 100 0 100 0 0" per-call="240 16234 151126301967">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <rows values="0 0 100 65407 65407 1 400 2 400 4 100; 1 0 100 58006 58006 1 400 2 400 4 100"/>
  </node>
  <node depth="2" name="reverse" kind="function" category="/app/callers" hash="0c79c3ff6e0e771e" time="163570 78535 1 85035 0 42250000" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="1600 800 0 800 0 0"/>
   <amount metric="2" values="1600 800 0 800 0 0"/>
   <amount metric="4" values="400 200 0 200 0 0"/>
   <lines file="/app/callers.c" values="28 0 0"/>
   <rows values="0 0 0 85035 0 1 800 2 800 4 200; 1 0 0 78535 0 1 800 2 800 4 200"/>
  </node>
  <node depth="3" name="exchange" kind="function" category="/app/callers" hash="69b6e2e7a97c5f8f" time="163570 78535 1 85035 0 42250000" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="1600 800 0 800 0 0"/>
   <amount metric="2" values="1600 800 0 800 0 0"/>
   <amount metric="4" values="400 200 0 200 0 0"/>
   <lines file="/app/callers.c" values="15 0 400"/>
   <rows values="0 0 0 85035 0 1 800 2 800 4 200; 1 0 0 78535 0 1 800 2 800 4 200"/>
  </node>
  <node depth="4" name="MPI_Allreduce" category="mpi" hash="d0b0eb1fc911ccec" time="163570 78535 1 85035 0 42250000" self="163570 78535 1 85035 0 42250000" outside-mpi="0 0 0 0 0 0" calls="400 200 0 200 0 0" per-call="230 6439 42645208770">
   <amount metric="1" values="1600 800 0 800 0 0"/>
   <amount metric="2" values="1600 800 0 800 0 0"/>
   <amount metric="4" values="400 200 0 200 0 0"/>
   <rows values="0 0 200 85035 85035 1 800 2 800 4 200; 1 0 200 78535 78535 1 800 2 800 4 200"/>
  </node>
  <node depth="2" name="shallow" kind="function" category="/app/callers" hash="dfa3486cb0269c88" time="72547 34361 1 38186 0 14630625" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="44 0 0"/>
   <rows values="0 0 0 38186 0 1 400 2 400 4 100; 1 0 0 34361 0 1 400 2 400 4 100"/>
  </node>
  <node depth="3" name="sized" kind="function" category="/app/callers" hash="27f3e88512df254f" time="72547 34361 1 38186 0 14630625" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="37 0 0"/>
   <rows values="0 0 0 38186 0 1 400 2 400 4 100; 1 0 0 34361 0 1 400 2 400 4 100"/>
  </node>
  <node depth="4" name="exchange" kind="function" category="/app/callers" hash="0c3defbd48e298e6" time="72547 34361 1 38186 0 14630625" self="0 0 0 0 0 0" outside-mpi="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <lines file="/app/callers.c" values="15 0 200"/>
   <rows values="0 0 0 38186 0 1 400 2 400 4 100; 1 0 0 34361 0 1 400 2 400 4 100"/>
  </node>
  <node depth="5" name="MPI_Allreduce" category="mpi" hash="8504c0483c2b2ac7" time="72547 34361 1 38186 0 14630625" self="72547 34361 1 38186 0 14630625" outside-mpi="0 0 0 0 0 0" calls="200 100 0 100 0 0" per-call="240 4396 3467700083">
   <amount metric="1" values="800 400 0 400 0 0"/>
   <amount metric="2" values="800 400 0 400 0 0"/>
   <amount metric="4" values="200 100 0 100 0 0"/>
   <rows values="0 0 100 38186 38186 1 400 2 400 4 100; 1 0 100 34361 34361 1 400 2 400 4 100"/>
  </node>
 </nodes>
</nestlog>
