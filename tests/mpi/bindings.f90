! Uses the module with the communicators of `use mpi`; examples/heat.f90 uses those of mpi_f08.
module driven
    use, intrinsic :: iso_c_binding
    implicit none
    integer(c_int64_t), target :: now_ns = 0
contains
    integer(c_int64_t) function read_clock(context) bind(C)
        type(c_ptr), value :: context
        integer(c_int64_t), pointer :: now
        call c_f_pointer(context, now)
        read_clock = now
    end function
end module

program bindings
    use driven
    use mpi
    use nestlog
    implicit none
    interface
        integer(c_int) function event_from_c(name) bind(C, name='nestlog_event')
            import
            character(kind=c_char), intent(in) :: name(*)
        end function
    end interface
    character(32) :: name = "assemble"
    integer :: status
    integer(nestlog_metric) :: held
    type(c_funptr) :: clock

    clock = c_funloc(read_clock)
    call nestlog_set_clock(clock, c_loc(now_ns))
    call MPI_Init(status)
    call nestlog_init(MPI_COMM_WORLD, status)
    if (status /= NESTLOG_OK) error stop "init"
    call nestlog_begin("forgotten")
    call nestlog_end("forgotten")
    call nestlog_reset()

    call nestlog_begin(name)
    name = "overwritten"
    now_ns = 70
    call nestlog_iteration()
    call nestlog_flops(1)
    call nestlog_flops(2.0)
    call nestlog_flops(20d0)
    call nestlog_add(nestlog_counter("sent"), 0.5)
    call nestlog_describe(nestlog_counter("sent"), description="To neighbours")
    call nestlog_flops(5000000000_c_int64_t)
    held = nestlog_gauge("memory/held  ", "B  ")
    call nestlog_describe(held, "Held ", "In buffers ")
    call nestlog_add(held, 3)
    call nestlog_add(held, 4d0)
    call nestlog_add(held, 6000000000_c_int64_t)
    call nestlog_attach(nestlog_here())
    call nestlog_pause()
    call nestlog_flops(300)
    call nestlog_resume()
    call nestlog_end("assemble")
    if (nestlog_event("assemble") /= event_from_c("assemble"//c_null_char)) error stop "the name differs from C's"
    if (nestlog_elapsed_ns(nestlog_event("assemble")) /= 70) error stop "elapsed"

    call nestlog_set_metadata("version ", nestlog_version())
    call nestlog_set_threshold(0.5d0)
    call nestlog_view(MPI_COMM_WORLD, "view.xml  ")
    call nestlog_sync(MPI_COMM_WORLD)
    call nestlog_end(nestlog_stage("never begun"), status)
    print '(i0, 1x, a)', status, nestlog_last_error()
    call nestlog_finalize()
    call MPI_Finalize(status)
end program
