<?xml version="1.0" encoding="UTF-8"?>
<nestlog version="1.2">
 <summary program="caf\xe9" program-hex="636166e9" user="caf\xe9" user-hex="636166e9" account="caf\xe9" account-hex="636166e9" job="7caf\xe9" job-hex="37636166e9" step="2caf\xe9" step-hex="32636166e9" finding="imbalance" ending="SIGSEGV" started="2027-01-03T04:18:50Z" elapsed="1042951866" ranks="2" recorded="2" cores="2" compute="18987323" mpi="8031855" files="1291812" threads="0" blocked="505268329" no-core="5590639"/>
 <run ranks="0-1" detail="0-1" started="2027-01-03T04:18:50Z" threshold="0.01">
  <fact kind="program" name="caf\xe9" name-hex="636166e9" value="./caf\xe9" value-hex="2e2f636166e9" ranks="0-1"/>
  <fact kind="user" name="caf\xe9" name-hex="636166e9" ranks="0-1"/>
  <fact kind="job" name="7caf\xe9" name-hex="37636166e9" value="2caf\xe9" value-hex="32636166e9" ranks="0-1"/>
  <fact kind="account" name="caf\xe9" name-hex="636166e9" ranks="0-1"/>
  <fact kind="mpi" name="Open MPI v4.1.4" ranks="0-1"/>
  <fact kind="host" name="n\xe9" name-hex="6ee9" ranks="0-1"/>
  <fact kind="cpus" name="0" ranks="0"/>
  <fact kind="cpus" name="1" ranks="1"/>
  <fact kind="source" name="the spool of job 20270103-041850-527c12c5c-1" value="saved" ranks="0-1"/>
  <fact kind="sampled" name="wall-time" ranks="0-1"/>
  <fact kind="ending" name="SIGSEGV" value="35388047" ranks="0-1"/>
  <fact kind="first-failure" name="SIGSEGV" ranks="1"/>
  <cores count="2" cpu="43469216 12765135 0 30704081 1 321805783590916" queue="21698211 2278811 1 19419400 0 293799791266921" values="0 12765135 19419400;1 30704081 2278811" blocked="1013139543 1010751322 2388221"/>
  <memory values="0 14249984 1042951866 25273536512 0 0 0;1 14413824 32414881 25273536512 0 0 0">
   <host name="n\xe9" name-hex="6ee9" count="2" sum="28663808" largest="1 14413824 32414881 25273536512 0 0 0"/>
  </memory>
  <file name="/tmp/caf\xe9/caf\xe9.#" name-hex="2f746d702f636166e92f636166e92e23" rank-count="2" files="58 22680048357244993 720177174572406323 972728142974175047 1920076566644555183 2015169369601069255 2659904593316071803 3618066447928004783 3837590437247604395 3985598446075193169 3990527922296746833 4672959132400532667 4706389968769180697 4805331422085489971 4924554515899305665 4940576011344087627 4943411883047061309" estimate="true" values="80 1415672 0;80 1083697 0;0 0 0;80 84254 800;0 0 0;0 0 0" slowest="0 1409462" caller="12475472911080765417 849237"/>
  <metric path="caf\xe9" path-hex="636166e9" combine="sum" unit="\xb5m" unit-hex="b56d" label="Caf\xe9" label-hex="436166e9" description="Of the caf\xe9" description-hex="4f662074686520636166e9"/>
  <metric path="flops" combine="sum" unit="flop" label="Flops" description="Floating-point operations"/>
  <metric path="io/file_bytes_read" combine="sum" unit="B" label="File bytes read" description="What the program read from files, through MPI or, with NESTLOG_IO, the C library"/>
  <metric path="io/file_bytes_written" combine="sum" unit="B" label="File bytes written" description="What the program wrote to files, through MPI or, with NESTLOG_IO, the C library"/>
  <metric path="mpi/bytes_received" combine="sum" unit="B" label="Bytes received" description="What MPI handed to the program from other ranks"/>
  <metric path="mpi/bytes_sent" combine="sum" unit="B" label="Bytes sent" description="What the program handed to MPI for other ranks"/>
  <metric path="mpi/messages_sent" combine="sum" label="Messages sent" description="Point-to-point sends and one-sided updates"/>
  <metric path="mpi/reductions" combine="sum" label="Reductions" description="Reductions and scans, once on each rank that takes part"/>
 </run>
 <nodes count="10">
  <node depth="0" name="Main Stage" kind="stage" hash="98f1c18487c70dcb" open="0-1" time="1078339913 35388047 1 1042951866 0 1015184849357864704" self="11258241 5626917 1 5631324 0 19421649" outside-mpi="1062276203 19341963 1 1042934240 0 1047741149534044672" calls="2 1 0 1 0 0" per-call="35388047 1042951866 1015184849357864704">
   <amount metric="0" values="6 3 0 3 0 0"/>
   <amount metric="3" values="800 400 0 400 0 0"/>
   <rows values="0 0 1 1042951866 5631324 0 3 3 400; 1 0 1 35388047 5626917 0 3 3 400"/>
  </node>
  <node depth="1" name="solve" category="caf\xe9" category-hex="636166e9" hash="59f3f716659e556f" open="0-1" stopped="1" stopped-for="29761130 29761130" time="1067081672 29761130 1 1037320542 0 1015175968709785728" self="18153697 5612812 0 12540885 1 47998195493329" outside-mpi="1051017962 13715046 1 1037302916 0 1047732127611136896" calls="2 1 0 1 0 0" per-call="29761130 1037320542 1015175968709785728">
   <amount metric="3" values="800 400 0 400 0 0"/>
   <lines library="/tmp/caf\xe9/caf\xe9" library-hex="2f746d702f636166e92f636166e9" version="741b1e1d1c6ac33af6b38c0717000cd7834d4b55 built:1798949930050164245" values="4903 2 0; 4946 252 0" self="0 0;252 1010536657"/>
   <rows values="0 0 1 1037320542 5612812 3 400; 1 0 1 29761130 12540885 3 400"/>
  </node>
  <node depth="2" name="MPI_Barrier" category="mpi" hash="5ea5b3f8464beb1e" time="16063710 17626 0 16046084 1 256911465857764" self="16063710 17626 0 16046084 1 256911465857764" outside-mpi="0 0 0 0 0 0" calls="2 1 0 1 0 0" per-call="17626 16046084 256911465857764">
   <sizes values="0 2 16063710 0"/>
   <rows values="0 0 1 17626 17626; 1 0 1 16046084 16046084"/>
  </node>
  <node depth="2" name="fclose()" category="file-call" hash="056286f8cb0db87d" time="1083697 290213 1 793484 0 253281699441" self="1083697 290213 1 793484 0 253281699441" calls="80 40 0 40 0 0" per-call="5428 62994 826036270723">
   <rows values="0 0 40 793484 793484; 1 0 40 290213 290213"/>
  </node>
  <node depth="2" name="fopen()" category="file-call" hash="ad21c883c5fa37e9" time="1415672 566435 0 849237 1 79976971204" self="1415672 566435 0 849237 1 79976971204" calls="80 40 0 40 0 0" per-call="9824 314789 7413848966584">
   <rows values="0 0 40 566435 566435; 1 0 40 849237 849237"/>
  </node>
  <node depth="2" name="fwrite()" category="file-call" hash="46a1806b85a88024" time="84254 34711 1 49543 0 219988224" self="84254 34711 1 49543 0 219988224" calls="80 40 0 40 0 0" per-call="620 8642 5690911174">
   <amount metric="3" values="800 400 0 400 0 0"/>
   <rows values="0 0 40 49543 49543 3 400; 1 0 40 34711 34711 3 400"/>
  </node>
  <node depth="2" name="sleep" kind="function" category="/lib/x86_64-linux-gnu/libc.so.6" hash="d2589caa546cd74a" ranks="0" time="1010536657 1010536657 0 1010536657 0 0" self="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <lines file="../sysdeps/posix/sleep.c" version="built:1777320873000000000" values="55 252 0" self="0 0"/>
   <rows values="0 0 0 1010536657 0"/>
  </node>
  <node depth="3" name="nanosleep" kind="function" category="/lib/x86_64-linux-gnu/libc.so.6" hash="b0eb4cdc864355df" ranks="0" time="1010536657 1010536657 0 1010536657 0 0" self="0 0 0 0 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <lines file="../sysdeps/unix/sysv/linux/nanosleep.c" version="built:1777320873000000000" values="25 252 0" self="0 0"/>
   <rows values="0 0 0 1010536657 0"/>
  </node>
  <node depth="4" name="clock_nanosleep" kind="function" category="/lib/x86_64-linux-gnu/libc.so.6" hash="f19cc09cc457a1ab" ranks="0" stopped="0" stopped-for="1037320542 1037320542" time="1010536657 1010536657 0 1010536657 0 0" self="1010536657 1010536657 0 1010536657 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <activities values="0 4 1010536657;1 4 1010536657"/>
   <lines file="../sysdeps/unix/sysv/linux/clock_nanosleep.c" version="built:1777320873000000000" values="48 252 0" self="0 0"/>
   <rows values="0 0 0 1010536657 1010536657"/>
  </node>
  <node depth="2" name="spin" kind="function" category="/tmp/caf\xe9/caf\xe9" category-hex="2f746d702f636166e92f636166e9" hash="62a719890a155ec5" ranks="0" time="19743985 19743985 0 19743985 0 0" self="19743985 19743985 0 19743985 0 0" calls="0 0 0 0 0 0" per-call="0 0 0" threads="0 0" per-thread="0 0 0 0 0 0" unknown="calls call-times threads">
   <activities values="0 5 11181277;1 5 11181277"/>
   <lines file="/tmp/caf\xe9/caf\xe9.c" file-hex="2f746d702f636166e92f636166e92e63" version="sum:dd1c32243a7f2022" values="1 2 0" self="2 19743985"/>
   <rows values="0 0 0 19743985 19743985"/>
  </node>
 </nodes>
</nestlog>
