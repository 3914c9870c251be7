! Heat on a ring, by explicit steps. A sine wave decays by a known factor in each, which checks the answer.
program heat
    use mpi_f08
    use nestlog
    implicit none
    integer, parameter :: cells = 2000, steps = 200
    double precision, parameter :: pi = acos(-1d0), courant = 0.25d0
    double precision :: u(0:cells + 1), wave(cells), decay
    integer :: rank, ranks, step, i
    integer(nestlog_id) :: stepping, halo
    integer(nestlog_metric) :: sent

    call MPI_Init()
    call nestlog_init(MPI_COMM_WORLD)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call MPI_Comm_size(MPI_COMM_WORLD, ranks)
    stepping = nestlog_stage("time steps")
    halo = nestlog_event("halo", category="mpi")
    sent = nestlog_counter("halo/sent", "B")

    wave = [(sin(2*pi*(rank*cells + i)/(ranks*cells)), i=1, cells)]
    u(1:cells) = wave
    call nestlog_begin(stepping)
    do step = 1, steps
        call nestlog_iteration()
        call nestlog_begin(halo)
        call shift(u(cells), u(0), 1)
        call shift(u(1), u(cells + 1), -1)
        call nestlog_add(sent, 16)
        call nestlog_end(halo)

        call nestlog_begin("update")
        u(1:cells) = u(1:cells) + courant*(u(0:cells - 1) - 2*u(1:cells) + u(2:cells + 1))
        call nestlog_flops(5*cells)
        call nestlog_end("update")
    end do
    call nestlog_end(stepping)
    call MPI_Finalize()

    decay = (1 - 4*courant*sin(pi/(ranks*cells))**2)**steps
    if (maxval(abs(u(1:cells) - decay*wave)) > 1d-10) error stop "wrong"

contains

    subroutine shift(leaving, arriving, direction)
        double precision, intent(in) :: leaving
        double precision, intent(out) :: arriving
        integer, intent(in) :: direction
        call MPI_Sendrecv(leaving, 1, MPI_DOUBLE_PRECISION, modulo(rank + direction, ranks), 0, &
                          arriving, 1, MPI_DOUBLE_PRECISION, modulo(rank - direction, ranks), 0, &
                          MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    end subroutine

end program
