! Writes a formatted and an unformatted unit.
program writer
    implicit none
    integer :: i
    real :: field(50000) = 1
    open (10, file='text.dat')
    do i = 1, 1000
        write (10, *) i, field(i)
    end do
    close (10)
    open (11, file='field.bin', form='unformatted', access='stream')
    write (11) field
    close (11)
end program
