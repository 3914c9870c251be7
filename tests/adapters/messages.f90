! On the world in reverse, each rank sends 3 integers to the next and puts 2 there.
program messages
    use mpi
    implicit none
    integer :: rank, ranks, reversed, window, error, out(3), in(3), held(2)
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks, error)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, reversed, error)
    call MPI_Comm_rank(reversed, rank, error)
    out = rank
    call MPI_Sendrecv(out, 3, MPI_INTEGER, mod(rank + 1, ranks), 0, in, 3, MPI_INTEGER, MPI_ANY_SOURCE, 0, reversed, &
                      MPI_STATUS_IGNORE, error)
    call MPI_Win_create(held, 8_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, reversed, window, error)
    call MPI_Win_fence(0, window, error)
    call MPI_Put(out, 2, MPI_INTEGER, mod(rank + 1, ranks), 0_MPI_ADDRESS_KIND, 2, MPI_INTEGER, window, error)
    call MPI_Win_fence(0, window, error)
    call MPI_Win_free(window, error)
    call MPI_Finalize(error)
end program
