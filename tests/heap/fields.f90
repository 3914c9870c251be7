! One routine keeps 8 MB, and another takes 16 MB for a while.
module fields
    implicit none
    real(8), allocatable :: pressure(:)
contains
    subroutine set_up()
        allocate (pressure(1000000), source=1d0)
    end subroutine

    subroutine smooth()
        real(8), allocatable :: scratch(:)
        allocate (scratch(2000000), source=2d0)
        pressure(1) = sum(scratch)
    end subroutine
end module

program solver
    use fields
    call set_up()
    call smooth()
end program
