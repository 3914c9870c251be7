"""The parameters of MPI's functions. A parameter has the same name and type in every call."""
from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameter:
    """`type` is the type in C, and `large_type` that in the large-count forms, if it differs.

    The four templates give the value that a rule sees in each dialect, with @ for the argument. Every argument of
    Fortran is a `void *`.
    """

    type: str
    large_type: str = ""
    c: str = "@"
    large_c: str = ""
    fortran: str = "@"
    large_fortran: str = ""
    is_buffer: bool = False
    is_text: bool = False  # Fortran passes its length after all other arguments


def buffer(c_type: str) -> Parameter:
    """Its value is whether it is MPI_IN_PLACE."""
    return Parameter(c_type, c="@ == MPI_IN_PLACE", fortran="nl_fortran_is_in_place(@, has_descriptors)",
                     is_buffer=True)


KINDS = {
    "sendbuf origin compare": buffer("const void *"),
    "recvbuf buf result base": buffer("void *"),
    "baseptr": Parameter("void *"),
    "count sendcount recvcount target_count result_count":
        Parameter("int ", "MPI_Count ", c=".count = @", fortran=".count = nl_fortran_integer(@)",
                  large_fortran=".count = *(const MPI_Count *)@"),
    "sendcounts recvcounts":
        Parameter("const int *", "const MPI_Count *", c=".counts = @", large_c=".large_counts = @",
                  fortran=".fortran_counts = @", large_fortran=".large_counts = @"),
    "sdispls rdispls": Parameter("const int *", "const MPI_Aint *"),
    "disp_unit": Parameter("int ", "MPI_Aint "),
    "type sendtype recvtype target_type result_type filetype":
        Parameter("MPI_Datatype ", c=".type = @", fortran=".type = nl_fortran_type(@)"),
    "sendtypes recvtypes": Parameter("const MPI_Datatype *", c=".types = @", fortran=".fortran_types = @"),
    "dest source root target tag recvtag n color key reorder mode lock_type leader remote_leader high ndims indegree "
    "outdegree whence": Parameter("int ", fortran="nl_fortran_integer(@)"),
    "flag outcount": Parameter("int *", c="*@", fortran="nl_fortran_integer(@)"),
    "index indices": Parameter("int *"),
    "dims periods remain_dims degrees edges sources dests weights dest_weights": Parameter("const int *"),
    "send_offsets recv_offsets": Parameter("const MPI_Aint *"),
    "disp size": Parameter("MPI_Aint "),
    "offset": Parameter("MPI_Offset "),
    "filename datarep stringtag": Parameter("const char *", c="@, SIZE_MAX", fortran="@, @_length", is_text=True),
    "comm peer_comm": Parameter("MPI_Comm ", fortran="nl_fortran_comm(@)"),
    "comm_pointer": Parameter("MPI_Comm *"),
    "request requests": Parameter("MPI_Request *"),
    "request_value": Parameter("MPI_Request "),
    "status statuses": Parameter("MPI_Status *"),
    "message": Parameter("MPI_Message *"),
    "op": Parameter("MPI_Op ", fortran="nl_fortran_op(@)"),
    "info": Parameter("MPI_Info "),
    "group remote_group": Parameter("MPI_Group "),
    "errhandler": Parameter("MPI_Errhandler "),
    "win": Parameter("MPI_Win ", fortran="nl_fortran_win(@)"),
    "win_pointer": Parameter("MPI_Win *"),
    "file": Parameter("MPI_File ", fortran="nl_fortran_file(@)"),
    "file_pointer": Parameter("MPI_File *", c="@ ? *@ : NULL", fortran="nl_fortran_file(@)"),
}

PARAMETERS = {name: kind for names, kind in KINDS.items() for name in names.split()}
