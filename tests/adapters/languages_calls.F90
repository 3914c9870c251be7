! The calls of languages.f90, for two ranks. Compiled once for each interface, and named after it.
! Buffers are passed as their first element, as mpif.h needs of one file.
#if defined(USES_f08)
#define INTERFACE use mpi_f08
#define HANDLE(name) type(name)
#define STATUS_OF(name) type(MPI_Status) :: name
#define TAG_OF(status) status%MPI_TAG
#define AND_ERROR
#else
#if defined(USES_mpi)
#define INTERFACE use mpi
#else
#define INTERFACE include 'mpif.h'
#endif
#define HANDLE(name) integer
#define STATUS_OF(name) integer :: name(MPI_STATUS_SIZE)
#define TAG_OF(status) status(MPI_TAG)
#define AND_ERROR , error
#endif

subroutine START()
    INTERFACE
    integer :: error
    call MPI_Init(error)
    if (error /= MPI_SUCCESS) error stop 'init'
end subroutine

subroutine FINISH()
    INTERFACE
    integer :: error
    call MPI_Finalize(error)
end subroutine

subroutine WORK()
    INTERFACE
    integer :: rank, other, which, error, total, ones(2), places(2)
    integer, volatile :: out(16), in(16)
    HANDLE(MPI_Request) :: requests(2)
    HANDLE(MPI_Datatype) :: types(2)
    HANDLE(MPI_Comm) :: comm
    HANDLE(MPI_File) :: file
    STATUS_OF(status)
    logical :: exists

    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    other = 1 - rank
    out = 1
    total = 1
    error = -1
    call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error)
    if (total /= 2 .or. error /= MPI_SUCCESS) error stop 'reduction'
    call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in(1), 2, MPI_INTEGER, MPI_COMM_WORLD AND_ERROR)
    ones = 1
    places = [0, 8]
    types = MPI_INTEGER
    call MPI_Alltoallw(out(1), ones, places, types, in(1), ones, places, types, MPI_COMM_WORLD AND_ERROR)
    call MPI_Barrier(MPI_COMM_WORLD AND_ERROR)

    call MPI_Sendrecv(out(1), 3, MPI_INTEGER, other, 5, in(1), 16, MPI_INTEGER, other, 5, MPI_COMM_WORLD, &
                      status AND_ERROR)
    if (TAG_OF(status) /= 5) error stop 'status'
    call MPI_Isend(out(1), 4, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1) AND_ERROR)
    call MPI_Irecv(in(1), 16, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2) AND_ERROR)
    call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE AND_ERROR)
    call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE AND_ERROR)
    call MPI_Send_init(out(1), 5, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(1) AND_ERROR)
    call MPI_Recv_init(in(1), 16, MPI_INTEGER, other, 0, MPI_COMM_WORLD, requests(2) AND_ERROR)
    call MPI_Startall(2, requests AND_ERROR)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE AND_ERROR)
    call MPI_Request_free(requests(1) AND_ERROR)
    call MPI_Request_free(requests(2) AND_ERROR)

    call MPI_Comm_dup(MPI_COMM_WORLD, comm AND_ERROR)
    call MPI_File_open(comm, 'a name', MPI_MODE_CREATE + MPI_MODE_WRONLY, MPI_INFO_NULL, file AND_ERROR)
    call MPI_File_close(file AND_ERROR)
    inquire (file='a name', exist=exists)
    if (.not. exists) error stop 'file name'

    call MPI_Pcontrol(0)
    call MPI_Comm_free(comm AND_ERROR)
    call MPI_Pcontrol(1)
end subroutine
