! As ending.c, and always on rank 1, or on the only one.
program ending
    implicit none
    include 'mpif.h'
    integer :: rank, ranks, total, error, i
    integer, pointer, volatile :: nowhere => null()
    character(len=32) :: how

    call mpi_init(error)
    call mpi_comm_rank(mpi_comm_world, rank, error)
    call mpi_comm_size(mpi_comm_world, ranks, error)
    call get_command_argument(1, how)
    do i = 1, 5
        call mpi_allreduce(rank, total, 1, mpi_integer, mpi_sum, mpi_comm_world, error)
    end do
    call mpi_barrier(mpi_comm_world, error)
    if (rank == 0) print '(a)', 'ready'
    flush (6)
    if (rank == min(1, ranks - 1)) then
        select case (how)
        case ('crash')
            nowhere = 1
        case ('mpi_abort')
            call mpi_abort(mpi_comm_world, 7, error)
        case ('mpi_error')
            call mpi_send(rank, 1, mpi_integer, 9999, 0, mpi_comm_world, error)
        case ('exit')
            stop 7
        end select
    end if
    call mpi_recv(total, 1, mpi_integer, mpi_any_source, 0, mpi_comm_world, mpi_status_ignore, error)
end program
