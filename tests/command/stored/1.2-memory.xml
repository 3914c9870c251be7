<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.2">
 <run ranks="0-1" detail="0-1" started="2027-01-02T15:55:51Z" threshold="0.01">
  <fact kind="program" name="play" value="./play" ranks="0-1"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0-1"/>
  <fact kind="host" name="node1" ranks="0-1"/>
  <fact kind="cpus" name="0-1" ranks="0-1"/>
  <fact kind="omp-threads" name="1" ranks="0-1"/>
  <memory values="0 187879424 1500000000 25273536512 173656960 1490000000 64000;1 460148736 1500000000 25273536512 445838720 600000000 64000">
   <host name="node1" count="2" sum="648028160" largest="1 460148736 1500000000 25273536512 445838720 600000000 64000"/>
  </memory>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
  <metric path="heap/allocated" combine="sum" unit="B" label="Allocated" description="All that was allocated, freed or not; small blocks are estimated"/>
  <metric path="heap/at_end" combine="sum" unit="B" label="Heap at the end" description="Held when the report was made; small blocks are estimated"/>
  <metric path="heap/at_peak" combine="sum" unit="B" label="Heap at its peak" description="Held when the rank's heap was largest; small blocks are estimated"/>
  <metric path="heap/growth" combine="sum" unit="B" label="Heap growth" description="Gained bit by bit in the second half of the run"/>
 </run>
 <nodes count="5">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" time="3000000000 1500000000 0 1500000000 0 0" self="0 0 0 0 0 0" outside-mpi="2500000000 1000000000 0 1500000000 1 250000000000000000" calls="2 1 0 1 0 0" per-call="1500000000 1500000000 0">
   <amount metric="1" values="665415984 175453592 0 489962392 1 98915785277440000"/>
   <amount metric="2" values="346865920 173208960 1 173656960 0 200704000000"/>
   <amount metric="3" values="619495680 173656960 0 445838720 1 74082910476697600"/>
   <amount metric="4" values="83886080 41943040 0 41943040 0 0"/>
   <rows values="0 0 1 1500000000 0 1 175453592 2 173656960 3 173656960 4 41943040; 1 0 1 1500000000 0 1 489962392 2 173208960 3 445838720 4 41943040"/>
  </node>
  <node depth="1" name="history" hash="dae5aac531663c0e" time="2000000000 1000000000 0 1000000000 0 0" self="2000000000 1000000000 0 1000000000 0 0" calls="200 100 0 100 0 0" per-call="10000000 10000000 0">
   <amount metric="1" values="209715200 104857600 0 104857600 0 0"/>
   <amount metric="2" values="209715200 104857600 0 104857600 0 0"/>
   <amount metric="3" values="167772160 62914560 1 104857600 0 1759218604441600"/>
   <amount metric="4" values="83886080 41943040 0 41943040 0 0"/>
   <rows values="0 0 100 1000000000 1000000000 1 104857600 2 104857600 3 104857600 4 41943040; 1 0 100 1000000000 1000000000 1 104857600 2 104857600 3 62914560 4 41943040"/>
  </node>
  <node depth="1" name="set_up" hash="11dc57ee9576768e" time="0 0 0 0 0 0" self="0 0 0 0 0 0" calls="2 1 0 1 0 0" per-call="0 0 0">
   <amount metric="1" values="134217728 67108864 0 67108864 0 0"/>
   <amount metric="2" values="134217728 67108864 0 67108864 0 0"/>
   <amount metric="3" values="134217728 67108864 0 67108864 0 0"/>
   <rows values="0 0 1 0 0 1 67108864 2 67108864 3 67108864; 1 0 1 0 0 1 67108864 2 67108864 3 67108864"/>
  </node>
  <node depth="1" name="wait" category="mpi" hash="d89e991eaa7d43fd" ranks="0" time="500000000 500000000 0 500000000 0 0" self="500000000 500000000 0 500000000 0 0" outside-mpi="0 0 0 0 0 0" calls="1 1 0 1 0 0" per-call="500000000 500000000 0">
   <rows values="0 0 1 500000000 500000000"/>
  </node>
  <node depth="1" name="workspace" hash="1a30049538fab6e1" ranks="1" time="500000000 500000000 1 500000000 1 0" self="500000000 500000000 1 500000000 1 0" calls="1 1 1 1 1 0" per-call="500000000 500000000 0">
   <amount metric="1" values="314572800 314572800 1 314572800 1 0"/>
   <amount metric="3" values="314572800 314572800 1 314572800 1 0"/>
   <rows values="1 0 1 500000000 500000000 1 314572800 3 314572800"/>
  </node>
 </nodes>
</nestlog>
