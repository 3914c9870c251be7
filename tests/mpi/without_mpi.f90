program without_mpi
    use nestlog
    implicit none
    call nestlog_init()
    call nestlog_begin("work")
    call nestlog_end("work")
    call nestlog_finalize()
end program
