! `languages FIRST OTHER...` starts MPI through the first interface, and makes the same calls through each one named:
! mpif, mpi or f08. "c" makes one reduction from C.
program languages
    implicit none
    interface
        subroutine reduce_from_c() bind(c)
        end subroutine
    end interface
    character(len=8) :: name
    integer :: i

    call get_command_argument(1, name)
    if (name == 'mpif') call start_mpif()
    if (name == 'mpi') call start_mpi()
    if (name == 'f08') call start_f08()
    do i = 1, command_argument_count()
        call get_command_argument(i, name)
        if (name == 'mpif') call work_mpif()
        if (name == 'mpi') call work_mpi()
        if (name == 'f08') call work_f08()
        if (name == 'c') call reduce_from_c()
    end do
    call finish_f08()
end program
