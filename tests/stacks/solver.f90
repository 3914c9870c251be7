module relaxation
contains
    subroutine smooth(total)
        real(8), volatile :: total
        real :: start, now
        integer :: i
        call cpu_time(start)
        do
            do i = 1, 1000000
                total = total + 1
            end do
            call cpu_time(now)
            if (now > start + 0.3) exit
        end do
    end subroutine
end module

program solver
    use relaxation
    real(8) :: total = 0
    call smooth(total)
end program
