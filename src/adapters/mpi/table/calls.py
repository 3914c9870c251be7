"""The table of wrapped calls. A rule is a call of traffic.h, and a call with no rule is only timed."""
from rows import CALLS, RECEIVING, collective, completion, meeting, on_files, on_success, posted, transfer, wrap

__all__ = ["CALLS"]


def blocks(count: str, datatype: str) -> str:
    """The nl_blocks of these two parameters."""
    return f"NL_BLOCKS({{{count}}}, {{{datatype}}})"


BLOCK = blocks("count", "type")

# --- Point to point ---

for mode in "Send", "Bsend", "Ssend", "Rsend":
    transfer(f"{mode} I{mode.lower()} {mode}_init", "sendbuf count type dest tag comm",
             f"nl_traffic_of_send({BLOCK}, {{dest}})")
transfer("Recv Irecv Recv_init", "buf count type source tag comm status", "nl_traffic_of_receive({source})",
         receives=True)
transfer("Mrecv Imrecv", "buf count type message status", "nl_traffic_of_receive(MPI_ANY_SOURCE)", receives=True)

TWO_BUFFERS = "sendbuf count type dest tag recvbuf recvcount recvtype source recvtag comm"
ONE_BUFFER = "buf count type dest tag source recvtag comm"
EXCHANGE = f"nl_traffic_of_exchange({BLOCK}, {{dest}}, {{source}})"
transfer("Sendrecv", f"{TWO_BUFFERS} status", EXCHANGE, receives=True)
transfer("Sendrecv_replace", f"{ONE_BUFFER} status", EXCHANGE, receives=True)
# MPICH leaves the status of a non-blocking exchange unset, so there the size of the buffer has to do.
transfer("Isendrecv", f"{TWO_BUFFERS} request",
         f"nl_traffic_of_swap({BLOCK}, {{dest}}, {blocks('recvcount', 'recvtype')}, {{source}})")
transfer("Isendrecv_replace", f"{ONE_BUFFER} request", f"nl_traffic_of_swap({BLOCK}, {{dest}}, {BLOCK}, {{source}})")

wrap("Probe", "source tag comm status", awaited=[RECEIVING])
wrap("Iprobe", "source tag comm flag status")
wrap("Mprobe", "source tag comm message status", awaited=[RECEIVING])
wrap("Improbe", "source tag comm flag message status")

# --- Requests ---

completion("Wait", "request status", given="1", finished="1")
completion("Test", "request flag status", given="1", finished="{flag} ? 1 : 0")
completion("Waitall", "n requests statuses", given="{n}", finished="{n}")
completion("Testall", "n requests flag statuses", given="{n}", finished="{flag} ? {n} : 0")
completion("Waitany", "n requests index status", given="{n}", finished="1", listed="index")
completion("Testany", "n requests index flag status", given="{n}", finished="{flag} ? 1 : 0", listed="index")
completion("Waitsome Testsome", "n requests outcount indices statuses", given="{n}", finished="{outcount}",
           listed="indices")
wrap("Start", "request", after=[on_success("nl_requests_start({binding}, request, 1)")])
wrap("Startall", "n requests", after=[on_success("nl_requests_start({binding}, requests, {n})")])
wrap("Request_free", "request", before=["nl_requests_forget({binding}, request)"])
wrap("Cancel", "request", before=["nl_requests_expect_cancelled()"])
wrap("Request_get_status", "request_value flag status")

# --- Collectives ---

EQUAL = "sendbuf sendcount sendtype recvbuf recvcount recvtype"
EQUAL_BLOCKS = f"{blocks('sendcount', 'sendtype')}, {blocks('recvcount', 'recvtype')}"
GATHERED = "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype"
GATHERED_BLOCKS = f"{blocks('sendcount', 'sendtype')}, {blocks('recvcounts', 'recvtype')}"
SCATTERED = "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype"
SCATTERED_BLOCKS = f"{blocks('sendcounts', 'sendtype')}, {blocks('recvcount', 'recvtype')}"
VARIED = "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype"
VARIED_BLOCKS = f"{blocks('sendcounts', 'sendtype')}, {blocks('recvcounts', 'recvtype')}"
TYPED_BLOCKS = f"{blocks('sendcounts', 'sendtypes')}, {blocks('recvcounts', 'recvtypes')}"

collective("Barrier", "comm", "nl_no_traffic()")
collective("Bcast", "buf count type root comm", f"nl_traffic_of_broadcast({BLOCK}, {{root}}, {{comm}})")
for v, parameters, both in ("", EQUAL, EQUAL_BLOCKS), ("v", GATHERED, GATHERED_BLOCKS):
    collective(f"Gather{v}", f"{parameters} root comm",
               f"nl_traffic_of_gather({{sendbuf}}, {both}, {{root}}, {{comm}})")
    collective(f"Allgather{v}", f"{parameters} comm", f"nl_traffic_of_allgather({{sendbuf}}, {both}, {{comm}})")
    collective(f"Neighbor_allgather{v}", f"{parameters} comm", f"nl_traffic_of_neighbor_allgather({both}, {{comm}})")
for v, parameters, both in ("", EQUAL, EQUAL_BLOCKS), ("v", SCATTERED, SCATTERED_BLOCKS):
    collective(f"Scatter{v}", f"{parameters} root comm",
               f"nl_traffic_of_scatter({{recvbuf}}, {both}, {{root}}, {{comm}})")
for v, parameters, both in ("", EQUAL, EQUAL_BLOCKS), ("v", VARIED, VARIED_BLOCKS):
    collective(f"Alltoall{v}", f"{parameters} comm", f"nl_traffic_of_alltoall({{sendbuf}}, {both}, {{comm}})")
    collective(f"Neighbor_alltoall{v}", f"{parameters} comm", f"nl_traffic_of_neighbor_alltoall({both}, {{comm}})")
collective("Alltoallw", "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm",
           f"nl_traffic_of_alltoall({{sendbuf}}, {TYPED_BLOCKS}, {{comm}})")
collective("Neighbor_alltoallw",
           "sendbuf sendcounts send_offsets sendtypes recvbuf recvcounts recv_offsets recvtypes comm",
           f"nl_traffic_of_neighbor_alltoall({TYPED_BLOCKS}, {{comm}})")

REDUCED = "sendbuf recvbuf count type op"
collective("Reduce", f"{REDUCED} root comm", f"nl_traffic_of_reduce({BLOCK}, {{root}}, {{comm}})")
collective("Allreduce", f"{REDUCED} comm", f"nl_traffic_of_allreduce({BLOCK})")
collective("Scan", f"{REDUCED} comm", f"nl_traffic_of_allreduce({BLOCK})")
collective("Exscan", f"{REDUCED} comm", f"nl_traffic_of_exscan({BLOCK}, {{comm}})")
collective("Reduce_scatter", "sendbuf recvbuf recvcounts type op comm",
           f"nl_traffic_of_reduce_scatter({blocks('recvcounts', 'type')}, {{comm}})")
collective("Reduce_scatter_block", f"{REDUCED} comm", f"nl_traffic_of_reduce_scatter({BLOCK}, {{comm}})")

# --- Communicators ---

wrap("Comm_dup", "comm comm_pointer", sync=True)
wrap("Comm_dup_with_info", "comm info comm_pointer", sync=True)
wrap("Comm_create", "comm group comm_pointer", sync=True)
wrap("Comm_split", "comm color key comm_pointer", sync=True)
wrap("Comm_split_type", "comm color key info comm_pointer", sync=True)
wrap("Cart_create", "comm ndims dims periods reorder comm_pointer", sync=True)
wrap("Cart_sub", "comm remain_dims comm_pointer", sync=True)
wrap("Graph_create", "comm n degrees edges reorder comm_pointer", sync=True)
wrap("Dist_graph_create", "comm n sources degrees dests weights info reorder comm_pointer", sync=True)
wrap("Dist_graph_create_adjacent",
     "comm indegree sources weights outdegree dests dest_weights info reorder comm_pointer", sync=True)
wrap("Comm_idup", "comm comm_pointer request", after=posted([meeting()], "nl_no_traffic()"))
wrap("Comm_idup_with_info", "comm info comm_pointer request", after=posted([meeting()], "nl_no_traffic()"))
wrap("Comm_create_group", "comm group tag comm_pointer")
wrap("Comm_create_from_group", "group stringtag info errhandler comm_pointer")
wrap("Intercomm_create_from_groups", "group leader remote_group remote_leader stringtag info errhandler comm_pointer")
wrap("Intercomm_create", "comm leader peer_comm remote_leader tag comm_pointer")
wrap("Intercomm_merge", "comm high comm_pointer", before=["nl_sync_expect_other_jobs()"])
wrap("Comm_free", "comm_pointer")

# --- One-sided ---

AT_TARGET = "target disp target_count target_type"
PUT = f"nl_traffic_of_send({BLOCK}, {{target}})"
ONE = "NL_BLOCKS(.count = 1, {type})"
transfer("Put Rput", f"origin count type {AT_TARGET} win", PUT)
transfer("Accumulate Raccumulate", f"origin count type {AT_TARGET} op win", PUT)
transfer("Get Rget", f"result count type {AT_TARGET} win", f"nl_traffic_of_get({BLOCK}, {{target}})")
transfer("Get_accumulate Rget_accumulate", f"origin count type result result_count result_type {AT_TARGET} op win",
         f"nl_traffic_of_fetch({BLOCK}, {blocks('result_count', 'result_type')}, {{op}}, {{target}})")
transfer("Fetch_and_op", "origin result type target disp op win",
         f"nl_traffic_of_fetch({ONE}, {ONE}, {{op}}, {{target}})")
transfer("Compare_and_swap", "origin compare result type target disp win",
         f"nl_traffic_of_fetch(NL_BLOCKS(.count = 2, {{type}}), {ONE}, MPI_REPLACE, {{target}})")

wrap("Win_create", "base size disp_unit info comm win_pointer", sync=True)
wrap("Win_allocate Win_allocate_shared", "size disp_unit info comm baseptr win_pointer", sync=True)
wrap("Win_create_dynamic", "info comm win_pointer", sync=True)
wrap("Win_free", "win_pointer")
wrap("Win_fence Win_lock_all", "mode win")
wrap("Win_start Win_post", "group mode win")
wrap("Win_complete Win_wait Win_unlock_all Win_flush_all Win_flush_local_all Win_sync", "win")
wrap("Win_test", "win flag")
wrap("Win_lock", "lock_type target mode win")
wrap("Win_unlock Win_flush Win_flush_local", "target win")

# --- Files ---

WRITE = f"nl_traffic_of_write({BLOCK})"
READ = "nl_traffic_of_read(scope.row)"
PLACES = ("", ""), ("_all", ""), ("_shared", ""), ("_at", "offset"), ("_at_all", "offset")
SPLIT_PLACES = ("_all", ""), ("_ordered", ""), ("_at_all", "offset")
with on_files("WRITE"):
    for form, place in PLACES:
        transfer(f"File_write{form} File_iwrite{form}", f"file {place} sendbuf count type status", WRITE)
    transfer("File_write_ordered", "file sendbuf count type status", WRITE)
    for form, place in SPLIT_PLACES:
        transfer(f"File_write{form}_begin", f"file {place} sendbuf count type", WRITE)
with on_files("READ"):
    for form, place in PLACES:
        transfer(f"File_read{form} File_iread{form}", f"file {place} buf count type status", READ, receives=True)
    transfer("File_read_ordered", "file buf count type status", READ, receives=True)
    for form, place in SPLIT_PLACES:
        transfer(f"File_read{form}_end", "file buf status", READ, receives=True)
with on_files("OTHER"):
    for form, place in SPLIT_PLACES:  # each pair counts as one write or read
        wrap(f"File_write{form}_end", "file sendbuf status")
        wrap(f"File_read{form}_begin", f"file {place} buf count type")
    wrap("File_set_view", "file offset type filetype datarep info")
    wrap("File_set_size File_preallocate", "file offset")
    wrap("File_seek File_seek_shared", "file offset whence")
with on_files("SYNC"):
    wrap("File_sync", "file")
with on_files("OPEN", row=""):
    wrap("File_open", "comm filename mode info file_pointer", sync=True,
         after=["scope.row = code == MPI_SUCCESS ? nl_file_opened({file_pointer}, {filename})"
                " : nestlog_private_row_of_failed_opens()"])
with on_files("CLOSE", row="nl_file_closing({file_pointer})"):
    wrap("File_close", "file_pointer")
with on_files("OTHER", row="nl_file_named({filename})"):
    wrap("File_delete", "filename info")
