# The table of wrapped calls. generate.cmake turns each row into wrappers for C and for Fortran.
#
# A parameter has the same name and type in every call. A rule is a call of traffic.h or requests.h, in which a
# parameter stands for its value in either language, and braces make an nl_blocks of a count and a datatype.
# A call with no rule is only timed.

# LARGE is the type in the MPI_..._c forms. C, LARGE_C and FORTRAN give the value, if it is not the parameter itself.
parameters("const void *" "sendbuf origin compare" C "@ == MPI_IN_PLACE" FORTRAN "nl_fortran_is_in_place(@)" BUFFER)
parameters("void *" "recvbuf buf result base" C "@ == MPI_IN_PLACE" FORTRAN "nl_fortran_is_in_place(@)" BUFFER)
parameters("void *" "baseptr")
parameters("int " "count sendcount recvcount target_count result_count" LARGE "MPI_Count "
           C ".count = @" FORTRAN ".count = *@")
parameters("const int *" "sendcounts recvcounts" LARGE "const MPI_Count *"
           C ".counts = @" LARGE_C ".large_counts = @" FORTRAN ".counts = @")
parameters("const int *" "sdispls rdispls" LARGE "const MPI_Aint *")
parameters("int " "disp_unit" LARGE "MPI_Aint ")
parameters("MPI_Datatype " "type sendtype recvtype target_type result_type filetype"
           C ".type = @" FORTRAN ".type = PMPI_Type_f2c(*@)")
parameters("const MPI_Datatype *" "sendtypes recvtypes" C ".types = @" FORTRAN ".fortran_types = @")
parameters("int " "dest source root target tag recvtag n color key reorder mode lock_type leader remote_leader high"
           FORTRAN "*@")
parameters("int " "ndims indegree outdegree whence")
parameters("int *" "flag index outcount indices")
parameters("const int *" "dims periods remain_dims degrees edges sources dests weights dest_weights")
parameters("const MPI_Aint *" "send_offsets recv_offsets")
parameters("MPI_Aint " "disp size")
parameters("MPI_Offset " "offset")
parameters("const char *" "filename datarep" TEXT)
parameters("MPI_Comm " "comm peer_comm" FORTRAN "PMPI_Comm_f2c(*@)")
parameters("MPI_Comm *" "comm_pointer")
parameters("MPI_Request *" "request requests")
parameters("MPI_Request " "request_value")
parameters("MPI_Status *" "status statuses")
parameters("MPI_Message *" "message")
parameters("MPI_Op " "op" FORTRAN "PMPI_Op_f2c(*@)")
parameters("MPI_Info " "info")
parameters("MPI_Group " "group")
parameters("MPI_Win " "win")
parameters("MPI_Win *" "win_pointer")
parameters("MPI_File " "file")
parameters("MPI_File *" "file_pointer")

# --- Point to point. A transfer names its blocking, non-blocking and persistent forms, as far as it has them. ---

set(send "nl_traffic_of_send({count, type}, dest)")
transfer("Send Isend Send_init" "sendbuf count type dest tag comm" "${send}")
transfer("Bsend Ibsend Bsend_init" "sendbuf count type dest tag comm" "${send}")
transfer("Ssend Issend Ssend_init" "sendbuf count type dest tag comm" "${send}")
transfer("Rsend Irsend Rsend_init" "sendbuf count type dest tag comm" "${send}")
transfer("Recv Irecv Recv_init" "buf count type source tag comm status" "nl_traffic_of_receive(source)" RECEIVES)
transfer("Mrecv Imrecv" "buf count type message status" "nl_traffic_of_receive(MPI_ANY_SOURCE)" RECEIVES)

# MPICH leaves the status of a non-blocking exchange unset, so there the size of the buffer has to do.
set(two_buffers "sendbuf count type dest tag recvbuf recvcount recvtype source recvtag comm")
set(one_buffer "buf count type dest tag source recvtag comm")
transfer("Sendrecv" "${two_buffers} status" "nl_traffic_of_exchange({count, type}, dest, source)" RECEIVES)
transfer("Sendrecv_replace" "${one_buffer} status" "nl_traffic_of_exchange({count, type}, dest, source)" RECEIVES)
transfer("Isendrecv" "${two_buffers} request" "nl_traffic_of_swap({count, type}, dest, {recvcount, recvtype}, source)")
transfer("Isendrecv_replace" "${one_buffer} request" "nl_traffic_of_swap({count, type}, dest, {count, type}, source)")

wrap("Probe" "source tag comm status")
wrap("Iprobe" "source tag comm flag status")
wrap("Mprobe" "source tag comm message status")
wrap("Improbe" "source tag comm flag message status")

# --- Requests. A completion gives how many requests it was given, how many it finished, and where it lists those. ---

completion("Wait" "request status" "1" "1" "NULL")
completion("Test" "request flag status" "1" "*flag ? 1 : 0" "NULL")
completion("Waitall" "n requests statuses" "n" "n" "NULL")
completion("Testall" "n requests flag statuses" "n" "*flag ? n : 0" "NULL")
completion("Waitany" "n requests index status" "n" "1" "index")
completion("Testany" "n requests index flag status" "n" "*flag ? 1 : 0" "index")
completion("Waitsome Testsome" "n requests outcount indices statuses" "n" "*outcount" "indices")
wrap("Start" "request" ON_SUCCESS "nl_requests_start(BINDING, request, 1)")
wrap("Startall" "n requests" ON_SUCCESS "nl_requests_start(BINDING, requests, n)")
wrap("Request_free" "request" BEFORE "nl_requests_forget(BINDING, request)")
wrap("Cancel" "request" BEFORE "nl_requests_expect_cancelled()")
wrap("Request_get_status" "request_value flag status")

# --- Collectives. Each has a blocking, a non-blocking and a persistent form. ---

set(equal "sendbuf sendcount sendtype recvbuf recvcount recvtype")
set(equal_blocks "{sendcount, sendtype}, {recvcount, recvtype}")
set(gathered "sendbuf sendcount sendtype recvbuf recvcounts rdispls recvtype")
set(gathered_blocks "{sendcount, sendtype}, {recvcounts, recvtype}")
set(varied "sendbuf sendcounts sdispls sendtype recvbuf recvcounts rdispls recvtype")
set(varied_blocks "{sendcounts, sendtype}, {recvcounts, recvtype}")
set(typed_blocks "{sendcounts, sendtypes}, {recvcounts, recvtypes}")

collective(Barrier "comm" "nl_no_traffic()")
collective(Bcast "buf count type root comm" "nl_traffic_of_broadcast({count, type}, root, comm)")
collective(Gather "${equal} root comm" "nl_traffic_of_gather(sendbuf, ${equal_blocks}, root, comm)")
collective(Gatherv "${gathered} root comm" "nl_traffic_of_gather(sendbuf, ${gathered_blocks}, root, comm)")
collective(Scatter "${equal} root comm" "nl_traffic_of_scatter(recvbuf, ${equal_blocks}, root, comm)")
collective(Scatterv "sendbuf sendcounts sdispls sendtype recvbuf recvcount recvtype root comm"
           "nl_traffic_of_scatter(recvbuf, {sendcounts, sendtype}, {recvcount, recvtype}, root, comm)")
collective(Allgather "${equal} comm" "nl_traffic_of_allgather(sendbuf, ${equal_blocks}, comm)")
collective(Allgatherv "${gathered} comm" "nl_traffic_of_allgather(sendbuf, ${gathered_blocks}, comm)")
collective(Alltoall "${equal} comm" "nl_traffic_of_alltoall(sendbuf, ${equal_blocks}, comm)")
collective(Alltoallv "${varied} comm" "nl_traffic_of_alltoall(sendbuf, ${varied_blocks}, comm)")
collective(Alltoallw "sendbuf sendcounts sdispls sendtypes recvbuf recvcounts rdispls recvtypes comm"
           "nl_traffic_of_alltoall(sendbuf, ${typed_blocks}, comm)")

collective(Reduce "sendbuf recvbuf count type op root comm" "nl_traffic_of_reduce({count, type}, root, comm)")
collective(Allreduce "sendbuf recvbuf count type op comm" "nl_traffic_of_allreduce({count, type})")
collective(Scan "sendbuf recvbuf count type op comm" "nl_traffic_of_allreduce({count, type})")
collective(Exscan "sendbuf recvbuf count type op comm" "nl_traffic_of_exscan({count, type}, comm)")
collective(Reduce_scatter "sendbuf recvbuf recvcounts type op comm" "nl_traffic_of_reduce_scatter({recvcounts, type}, comm)")
collective(Reduce_scatter_block "sendbuf recvbuf count type op comm" "nl_traffic_of_reduce_scatter({count, type}, comm)")

collective(Neighbor_allgather "${equal} comm" "nl_traffic_of_neighbor_allgather(${equal_blocks}, comm)")
collective(Neighbor_allgatherv "${gathered} comm" "nl_traffic_of_neighbor_allgather(${gathered_blocks}, comm)")
collective(Neighbor_alltoall "${equal} comm" "nl_traffic_of_neighbor_alltoall(${equal_blocks}, comm)")
collective(Neighbor_alltoallv "${varied} comm" "nl_traffic_of_neighbor_alltoall(${varied_blocks}, comm)")
collective(Neighbor_alltoallw "sendbuf sendcounts send_offsets sendtypes recvbuf recvcounts recv_offsets recvtypes comm"
           "nl_traffic_of_neighbor_alltoall(${typed_blocks}, comm)")

# --- Communicators. SYNC marks a blocking collective over `comm`. ---

wrap("Comm_dup" "comm comm_pointer" SYNC)
wrap("Comm_dup_with_info" "comm info comm_pointer" SYNC)
wrap("Comm_create" "comm group comm_pointer" SYNC)
wrap("Comm_split" "comm color key comm_pointer" SYNC)
wrap("Comm_split_type" "comm color key info comm_pointer" SYNC)
wrap("Cart_create" "comm ndims dims periods reorder comm_pointer" SYNC)
wrap("Cart_sub" "comm remain_dims comm_pointer" SYNC)
wrap("Graph_create" "comm n degrees edges reorder comm_pointer" SYNC)
wrap("Dist_graph_create" "comm n sources degrees dests weights info reorder comm_pointer" SYNC)
wrap("Dist_graph_create_adjacent"
     "comm indegree sources weights outdegree dests dest_weights info reorder comm_pointer" SYNC)
wrap("Comm_idup" "comm comm_pointer request")
wrap("Comm_create_group" "comm group tag comm_pointer")
wrap("Intercomm_create" "comm leader peer_comm remote_leader tag comm_pointer")
wrap("Intercomm_merge" "comm high comm_pointer")
wrap("Comm_free" "comm_pointer")

# --- One-sided ---

set(at_target "target disp target_count target_type")
transfer("Put Rput" "origin count type ${at_target} win" "nl_traffic_of_send({count, type}, target)")
transfer("Accumulate Raccumulate" "origin count type ${at_target} op win" "nl_traffic_of_send({count, type}, target)")
transfer("Get Rget" "result count type ${at_target} win" "nl_traffic_of_get({count, type}, target)")
transfer("Get_accumulate Rget_accumulate" "origin count type result result_count result_type ${at_target} op win"
         "nl_traffic_of_fetch({count, type}, {result_count, result_type}, op, target)")
transfer("Fetch_and_op" "origin result type target disp op win" "nl_traffic_of_fetch({1, type}, {1, type}, op, target)")
transfer("Compare_and_swap" "origin compare result type target disp win"
         "nl_traffic_of_fetch({2, type}, {1, type}, MPI_REPLACE, target)")

wrap("Win_create" "base size disp_unit info comm win_pointer" SYNC)
wrap("Win_allocate Win_allocate_shared" "size disp_unit info comm baseptr win_pointer" SYNC)
wrap("Win_create_dynamic" "info comm win_pointer" SYNC)
wrap("Win_free" "win_pointer")
wrap("Win_fence Win_lock_all" "mode win")
wrap("Win_start Win_post" "group mode win")
wrap("Win_complete Win_wait Win_unlock_all Win_flush_all Win_flush_local_all Win_sync" "win")
wrap("Win_test" "win flag")
wrap("Win_lock" "lock_type target mode win")
wrap("Win_unlock Win_flush Win_flush_local" "target win")

# --- Files ---

set(write "nl_traffic_of_write({count, type})")
set(read "nl_traffic_of_read()")
foreach(form "" _all _shared)
    transfer("File_write${form} File_iwrite${form}" "file sendbuf count type status" "${write}")
    transfer("File_read${form} File_iread${form}" "file buf count type status" "${read}" RECEIVES)
endforeach()
foreach(form _at _at_all)
    transfer("File_write${form} File_iwrite${form}" "file offset sendbuf count type status" "${write}")
    transfer("File_read${form} File_iread${form}" "file offset buf count type status" "${read}" RECEIVES)
endforeach()
transfer("File_write_ordered" "file sendbuf count type status" "${write}")
transfer("File_read_ordered" "file buf count type status" "${read}" RECEIVES)

transfer("File_write_all_begin" "file sendbuf count type" "${write}")
transfer("File_write_ordered_begin" "file sendbuf count type" "${write}")
transfer("File_write_at_all_begin" "file offset sendbuf count type" "${write}")
wrap("File_write_all_end File_write_ordered_end File_write_at_all_end" "file sendbuf status")
wrap("File_read_all_begin File_read_ordered_begin" "file buf count type")
wrap("File_read_at_all_begin" "file offset buf count type")
foreach(form _all _ordered _at_all)
    transfer("File_read${form}_end" "file buf status" "${read}" RECEIVES)
endforeach()

wrap("File_open" "comm filename mode info file_pointer" SYNC)
wrap("File_close" "file_pointer")
wrap("File_delete" "filename info")
wrap("File_set_view" "file offset type filetype datarep info")
wrap("File_set_size File_preallocate" "file offset")
wrap("File_seek File_seek_shared" "file offset whence")
wrap("File_sync" "file")
