<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.0">
 <run ranks="0-2" detail="0-2" missing="3" started="2026-12-26T07:17:33Z" threshold="0.01">
  <fact kind="program" name="solver" value="./solver s.play" ranks="0-2"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0-2"/>
  <fact kind="host" name="node7" ranks="0-2"/>
  <fact kind="metadata" name="mesh" value="a &lt;b&gt; &amp; c" ranks="0-2"/>
  <fact kind="source" name="the spool of job 20261226-071733-5692a393e" ranks="0-2"/>
  <fact kind="not-open" name="solve" count="3" ranks="0-2"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
  <metric path="io/out" combine="sum" unit="B"/>
  <metric path="peak" combine="max"/>
 </run>
 <nodes count="23">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" open="0-2" time="28500000000 9500000000 0 9500000000 0 0" self="2999923727 999963916 2 999985902 0 727076294" outside-mpi="27000000000 9000000000 0 9000000000 0 0" calls="3 1 0 1 0 0" thread-time="34500000000 10500000000 0 12500000000 2 6000000000000000000" per-call="9500000000 9500000000 0">
   <amount metric="1" values="0.90000000000000013 0 0 0.60000000000000009 2 0.54000000000000015"/>
   <amount metric="2" values="1 0.33333333333333331 0 0.33333333333333331 0 0"/>
   <rows values="0 0 1 9500000000 999985902 2 0.33333333333333331; 0 1 0 1000000000 0; 1 0 1 9500000000 999973909 1 0.30000000000000004 2 0.33333333333333331; 1 1 0 2000000000 0; 2 0 1 9500000000 999963916 1 0.60000000000000009 2 0.33333333333333331; 2 1 0 3000000000 0"/>
  </node>
  <node depth="1" name=" pad " hash="97532ffcae6e27c7" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="%s%n" hash="48a4d3784487c2eb" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="&lt;/script&gt;" hash="1f9c0ec39aed867e" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="R&amp;D" hash="c7ef5ba9e1ea43fe" ranks="0-1" time="3014 1007 0 2007 1 1000000" self="3014 1007 0 2007 1 1000000" calls="2 1 0 1 0 0" per-call="1007 2007 1000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007"/>
  </node>
  <node depth="1" name="\x41" hash="fa5814169be5d957" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="]]&gt;" hash="c15daaa304276bf6" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="a&quot;b" hash="869f2632a72ec2a3" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="back\slash" hash="6f40fa82cab129d0" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="bell\x07" name-hex="62656c6c07" hash="de16f598f33b3040" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="caf\xe9" name-hex="636166e9" hash="ae41e2cf0b1b32a9" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="größe" hash="637d77668236f88d" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="left open" hash="c69f39c975f8708b" open="0-2" time="4500000000 1500000000 0 1500000000 0 0" self="3000000000 1000000000 0 1000000000 0 0" outside-mpi="3000000000 1000000000 0 1000000000 0 0" calls="3 1 0 1 0 0" per-call="1500000000 1500000000 0">
   <rows values="0 0 1 1500000000 1000000000; 1 0 1 1500000000 1000000000; 2 0 1 1500000000 1000000000"/>
  </node>
  <node depth="2" name="MPI_Wait" category="mpi" hash="222f2defd2774e4a" time="1500000000 500000000 0 500000000 0 0" self="1500000000 500000000 0 500000000 0 0" outside-mpi="0 0 0 0 0 0" calls="3 1 0 1 0 0" per-call="500000000 500000000 0">
   <rows values="0 0 1 500000000 500000000; 1 0 1 500000000 500000000; 2 0 1 500000000 500000000"/>
  </node>
  <node depth="2" name="output" kind="stage" hash="82f96ccaeaf3729f" open="0-2" stopped="0-2" stopped-for="0 0" time="0 0 0 0 0 0" self="0 0 0 0 0 0" calls="3 1 0 1 0 0" per-call="0 0 0">
   <rows values="0 0 1 0 0; 1 0 1 0 0; 2 0 1 0 0"/>
  </node>
  <node depth="3" name="flush" hash="2741d83834a324c0" time="0 0 0 0 0 0" self="0 0 0 0 0 0" calls="3 1 0 1 0 0" per-call="0 0 0">
   <rows values="0 0 1 0 0; 1 0 1 0 0; 2 0 1 0 0"/>
  </node>
  <node depth="1" name="main.&lt;locals&gt;.f" hash="7f8b5cb7005e9d83" ranks="0" time="1007 1007 0 1007 0 0" self="1007 1007 0 1007 0 0" calls="1 1 0 1 0 0" per-call="1007 1007 0">
   <rows values="0 0 1 1007 1007"/>
  </node>
  <node depth="1" name="steps" hash="d9338d807acf1ed3" time="21000000000 7000000000 0 7000000000 0 0" self="14914285713 4542857142 2 5400000000 0 1102040818530612224" calls="3 1 0 1 0 0" thread-time="27000000000 8000000000 0 10000000000 2 6000000000000000000" per-call="7000000000 7000000000 0">
   <amount metric="1" values="0.90000000000000013 0 0 0.60000000000000009 2 0.54000000000000015"/>
   <amount metric="2" values="1 0.33333333333333331 0 0.33333333333333331 0 0"/>
   <loop passes="9" most-passes="3" per-pass="21000000000 500000000 5500000000">
    <route passes="6">
     <step name="solve"/>
    </route>
    <route passes="3">
     <step name="save" category="io"/>
     <step name="solve"/>
    </route>
   </loop>
   <rows values="0 0 1 7000000000 5400000000 2 0.33333333333333331; 0 1 0 1000000000 0; 1 0 1 7000000000 4971428571 1 0.30000000000000004 2 0.33333333333333331; 1 1 0 2000000000 0; 2 0 1 7000000000 4542857142 1 0.60000000000000009 2 0.33333333333333331; 2 1 0 3000000000 0"/>
  </node>
  <node depth="2" name="kernel" hash="02ffb08c92a09121" time="0 0 0 0 0 0" self="0 0 0 0 0 0" calls="3 1 0 1 0 0" thread-time="6000000000 1000000000 0 3000000000 2 6000000000000000000" per-call="1000000000 3000000000 6000000000000000000" per-thread="6000000000 1000000000 0 3000000000 2 6000000000000000000">
   <rows values="0 1 1 1000000000 1000000000; 1 1 1 2000000000 2000000000; 2 1 1 3000000000 3000000000"/>
  </node>
  <node depth="2" name="save" category="io" hash="7a81bda81734f7bd" time="300000000 100000000 0 100000000 0 0" self="300000000 100000000 0 100000000 0 0" calls="3 1 0 1 0 0" per-call="100000000 100000000 0">
   <rows values="0 0 1 100000000 100000000; 1 0 1 100000000 100000000; 2 0 1 100000000 100000000"/>
  </node>
  <node depth="2" name="solve" hash="1cfba21256f3d107" time="5785714287 1500000000 0 2357142858 2 1102040818530612224" self="5785714287 1500000000 0 2357142858 2 1102040818530612224" calls="9 3 0 3 0 0" per-call="500000000 785714286 1102040818530612224">
   <rows values="0 0 3 1500000000 1500000000; 1 0 3 1928571429 1928571429; 2 0 3 2357142858 2357142858"/>
  </node>
  <node depth="1" name="tab&#9;stop" hash="ff7ec07822e55f38" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
  <node depth="1" name="two&#10;lines" hash="5274bc06149a8617" time="6021 1007 0 3007 2 6000000" self="6021 1007 0 3007 2 6000000" calls="3 1 0 1 0 0" per-call="1007 3007 6000000">
   <rows values="0 0 1 1007 1007; 1 0 1 2007 2007; 2 0 1 3007 3007"/>
  </node>
 </nodes>
 <page>
  <warning text="there is no readable spool file of rank 3; all figures are of the other ranks"/>
  <warning text="&quot;solve&quot; ended but was not open (3 times, ranks 0-2); the end was ignored"/>
  <warning text="&quot;left open/output&quot; was still open (ranks 0-2), and so was 1 other path; an open call counts up to its rank's last heartbeat"/>
  <finding text="Most self time: steps, 4.97 s (43.2%); steps/kernel, 2.00 s (17.4%); steps/solve, 1.93 s (16.8%)." node="17"/>
  <position text="ranks 0-2: left open/output for 0" node="14"/>
  <efficiency node="0" load-balance="1" communication="0.94736842105263153" parallel="0.94736842105263153"/>
 </page>
 <script xmlns="http://www.w3.org/1999/xhtml"></script>
</nestlog>
