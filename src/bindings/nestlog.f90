! nestlog for Fortran. The calls are those of nestlog.h, but for reading a profile, and take ordinary strings, whose
! trailing blanks are dropped.
! A call that returns a status in C is a subroutine here, with an optional last argument `status`.
module nestlog
    use, intrinsic :: iso_c_binding
    use mpi_f08, only: MPI_Comm, MPI_COMM_NULL
    implicit none
    private

    public :: nestlog_init, nestlog_finalize, nestlog_view, nestlog_event, nestlog_stage, nestlog_begin, nestlog_end
    public :: nestlog_iteration, nestlog_counter, nestlog_gauge, nestlog_describe, nestlog_add, nestlog_flops
    public :: nestlog_here, nestlog_attach, nestlog_pause, nestlog_resume, nestlog_reset, nestlog_elapsed_ns
    public :: nestlog_set_metadata, nestlog_set_threshold, nestlog_set_clock, nestlog_last_error, nestlog_version
    public :: nestlog_sync

    ! The kinds of integer that hold these.
    integer, parameter, public :: nestlog_id = c_int, nestlog_metric = c_int, nestlog_place = c_int64_t

    integer, parameter, public :: NESTLOG_OK = 0, NESTLOG_ERROR_ARGUMENT = 1, NESTLOG_ERROR_NESTING = 2, &
        NESTLOG_ERROR_STATE = 3, NESTLOG_ERROR_LIMIT = 4, NESTLOG_ERROR_MEMORY = 5, NESTLOG_ERROR_FILE = 6, &
        NESTLOG_ERROR_MPI = 7

    ! With an integer or a type(MPI_Comm), or with none in a program without MPI.
    interface nestlog_init
        module procedure init_integer, init_typed, init_alone
    end interface
    interface nestlog_view
        module procedure view_integer, view_typed
    end interface
    interface nestlog_sync
        module procedure sync_integer, sync_typed
    end interface

    ! With an id, or with an event's name, which is looked up on each call.
    interface nestlog_begin
        module procedure begin_id, begin_name
    end interface
    interface nestlog_end
        module procedure end_id, end_name
    end interface

    ! With a real or an integer, of 32 or 64 bits.
    interface nestlog_add
        module procedure add_real32, add_real64, add_int32, add_int64
    end interface
    interface nestlog_flops
        module procedure flops_real32, flops_real64, flops_int32, flops_int64
    end interface

    interface
        subroutine nestlog_iteration() bind(C)
        end subroutine
        function nestlog_here() bind(C)
            import
            integer(nestlog_place) :: nestlog_here
        end function
        function nestlog_elapsed_ns(id) bind(C)
            import
            integer(nestlog_id), value :: id
            integer(c_int64_t) :: nestlog_elapsed_ns
        end function
        function c_strlen(text) bind(C, name='strlen')
            import
            type(c_ptr), value :: text
            integer(c_size_t) :: c_strlen
        end function
        function c_init(is_null, handle) bind(C, name='nl_fortran_init')
            import
            integer(c_int), value :: is_null
            integer(c_int), value :: handle
            integer(c_int) :: c_init
        end function
        function c_view(is_null, handle, outputs) bind(C, name='nl_fortran_view')
            import
            integer(c_int), value :: is_null
            integer(c_int), value :: handle
            character(kind=c_char), intent(in), optional :: outputs(*)
            integer(c_int) :: c_view
        end function
        function c_sync(is_null, handle) bind(C, name='nl_fortran_sync')
            import
            integer(c_int), value :: is_null
            integer(c_int), value :: handle
            integer(c_int) :: c_sync
        end function
        function c_finalize() bind(C, name='nestlog_finalize')
            import
            integer(c_int) :: c_finalize
        end function
        function c_register(kind, name, length, category) bind(C, name='nestlog_register')
            import
            integer(c_int), value :: kind
            character(kind=c_char), intent(in) :: name(*)
            integer(c_size_t), value :: length
            character(kind=c_char), intent(in) :: category(*)
            integer(c_int) :: c_register
        end function
        function c_begin(id) bind(C, name='nestlog_begin')
            import
            integer(c_int), value :: id
            integer(c_int) :: c_begin
        end function
        function c_end(id) bind(C, name='nestlog_end')
            import
            integer(c_int), value :: id
            integer(c_int) :: c_end
        end function
        function c_counter(path, unit) bind(C, name='nestlog_counter')
            import
            character(kind=c_char), intent(in) :: path(*)
            character(kind=c_char), intent(in), optional :: unit(*)
            integer(c_int) :: c_counter
        end function
        function c_gauge(path, unit) bind(C, name='nestlog_gauge')
            import
            character(kind=c_char), intent(in) :: path(*)
            character(kind=c_char), intent(in), optional :: unit(*)
            integer(c_int) :: c_gauge
        end function
        function c_describe(metric, label, description) bind(C, name='nestlog_describe')
            import
            integer(c_int), value :: metric
            character(kind=c_char), intent(in) :: label(*)
            character(kind=c_char), intent(in) :: description(*)
            integer(c_int) :: c_describe
        end function
        subroutine c_add(metric, amount) bind(C, name='nestlog_add')
            import
            integer(c_int), value :: metric
            real(c_double), value :: amount
        end subroutine
        subroutine c_flops(count) bind(C, name='nestlog_flops')
            import
            real(c_double), value :: count
        end subroutine
        function c_attach(place) bind(C, name='nestlog_attach')
            import
            integer(c_int64_t), value :: place
            integer(c_int) :: c_attach
        end function
        function c_pause() bind(C, name='nestlog_pause')
            import
            integer(c_int) :: c_pause
        end function
        function c_resume() bind(C, name='nestlog_resume')
            import
            integer(c_int) :: c_resume
        end function
        function c_reset() bind(C, name='nestlog_reset')
            import
            integer(c_int) :: c_reset
        end function
        function c_set_metadata(key, value) bind(C, name='nestlog_set_metadata')
            import
            character(kind=c_char), intent(in) :: key(*)
            character(kind=c_char), intent(in) :: value(*)
            integer(c_int) :: c_set_metadata
        end function
        function c_set_threshold(percent) bind(C, name='nestlog_set_threshold')
            import
            real(c_double), value :: percent
            integer(c_int) :: c_set_threshold
        end function
        function c_set_clock(now_ns, context) bind(C, name='nestlog_set_clock')
            import
            type(c_funptr), value :: now_ns
            type(c_ptr), value :: context
            integer(c_int) :: c_set_clock
        end function
        function c_last_error() bind(C, name='nestlog_last_error')
            import
            type(c_ptr) :: c_last_error
        end function
        function c_version() bind(C, name='nestlog_version')
            import
            type(c_ptr) :: c_version
        end function
    end interface

contains

    subroutine pass_on(code, status)
        integer(c_int), intent(in) :: code
        integer, intent(out), optional :: status
        if (present(status)) status = code
    end subroutine

    pure function to_c(text)
        character(*), intent(in) :: text
        character(len_trim(text) + 1, c_char) :: to_c
        to_c = trim(text)//c_null_char
    end function

    ! Not a function: gfortran keeps the length of such a result in a variable that threads share.
    subroutine from_c(pointer, text)
        type(c_ptr), intent(in) :: pointer
        character(:), allocatable, intent(out) :: text
        character(kind=c_char), pointer :: letters(:)
        call c_f_pointer(pointer, letters, [c_strlen(pointer)])
        allocate (character(size(letters)) :: text)
        text = transfer(letters, text)
    end subroutine

    integer(c_int) function is_null(comm)
        integer, intent(in) :: comm
        is_null = merge(1, 0, comm == MPI_COMM_NULL%MPI_VAL)
    end function

    subroutine init_integer(comm, status)
        integer, intent(in) :: comm
        integer, intent(out), optional :: status
        call pass_on(c_init(is_null(comm), int(comm, c_int)), status)
    end subroutine

    subroutine init_typed(comm, status)
        type(MPI_Comm), intent(in) :: comm
        integer, intent(out), optional :: status
        call init_integer(comm%MPI_VAL, status)
    end subroutine

    subroutine init_alone()
        call init_typed(MPI_COMM_NULL)
    end subroutine

    subroutine nestlog_finalize(status)
        integer, intent(out), optional :: status
        call pass_on(c_finalize(), status)
    end subroutine

    subroutine view_integer(comm, outputs, status)
        integer, intent(in) :: comm
        character(*), intent(in), optional :: outputs
        integer, intent(out), optional :: status
        if (present(outputs)) then
            call pass_on(c_view(is_null(comm), int(comm, c_int), to_c(outputs)), status)
        else
            call pass_on(c_view(is_null(comm), int(comm, c_int)), status)
        end if
    end subroutine

    subroutine view_typed(comm, outputs, status)
        type(MPI_Comm), intent(in) :: comm
        character(*), intent(in), optional :: outputs
        integer, intent(out), optional :: status
        call view_integer(comm%MPI_VAL, outputs, status)
    end subroutine

    subroutine sync_integer(comm, status)
        integer, intent(in) :: comm
        integer, intent(out), optional :: status
        call pass_on(c_sync(is_null(comm), int(comm, c_int)), status)
    end subroutine

    subroutine sync_typed(comm, status)
        type(MPI_Comm), intent(in) :: comm
        integer, intent(out), optional :: status
        call sync_integer(comm%MPI_VAL, status)
    end subroutine

    integer(nestlog_id) function register(kind, name, category)
        integer(c_int), intent(in) :: kind
        character(*), intent(in) :: name
        character(*), intent(in), optional :: category
        if (present(category)) then
            register = c_register(kind, name, len_trim(name, c_size_t), to_c(category))
        else
            register = c_register(kind, name, len_trim(name, c_size_t), c_null_char)
        end if
    end function

    integer(nestlog_id) function nestlog_event(name, category)
        character(*), intent(in) :: name
        character(*), intent(in), optional :: category
        nestlog_event = register(0_c_int, name, category)
    end function

    integer(nestlog_id) function nestlog_stage(name, category)
        character(*), intent(in) :: name
        character(*), intent(in), optional :: category
        nestlog_stage = register(1_c_int, name, category)
    end function

    subroutine begin_id(id, status)
        integer(nestlog_id), intent(in) :: id
        integer, intent(out), optional :: status
        call pass_on(c_begin(id), status)
    end subroutine

    subroutine begin_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call pass_on(c_begin(nestlog_event(name)), status)
    end subroutine

    subroutine end_id(id, status)
        integer(nestlog_id), intent(in) :: id
        integer, intent(out), optional :: status
        call pass_on(c_end(id), status)
    end subroutine

    subroutine end_name(name, status)
        character(*), intent(in) :: name
        integer, intent(out), optional :: status
        call pass_on(c_end(nestlog_event(name)), status)
    end subroutine

    integer(nestlog_metric) function nestlog_counter(path, unit)
        character(*), intent(in) :: path
        character(*), intent(in), optional :: unit
        if (present(unit)) then
            nestlog_counter = c_counter(to_c(path), to_c(unit))
        else
            nestlog_counter = c_counter(to_c(path))
        end if
    end function

    integer(nestlog_metric) function nestlog_gauge(path, unit)
        character(*), intent(in) :: path
        character(*), intent(in), optional :: unit
        if (present(unit)) then
            nestlog_gauge = c_gauge(to_c(path), to_c(unit))
        else
            nestlog_gauge = c_gauge(to_c(path))
        end if
    end function

    subroutine nestlog_describe(metric, label, description, status)
        integer(nestlog_metric), intent(in) :: metric
        character(*), intent(in), optional :: label
        character(*), intent(in), optional :: description
        integer, intent(out), optional :: status
        character(:, c_char), allocatable :: c_label, c_description
        c_label = c_null_char
        c_description = c_null_char
        if (present(label)) c_label = to_c(label)
        if (present(description)) c_description = to_c(description)
        call pass_on(c_describe(metric, c_label, c_description), status)
    end subroutine

    subroutine add_real32(metric, amount)
        integer(nestlog_metric), intent(in) :: metric
        real(c_float), intent(in) :: amount
        call c_add(metric, real(amount, c_double))
    end subroutine

    subroutine flops_real32(count)
        real(c_float), intent(in) :: count
        call c_flops(real(count, c_double))
    end subroutine

    subroutine add_real64(metric, amount)
        integer(nestlog_metric), intent(in) :: metric
        real(c_double), intent(in) :: amount
        call c_add(metric, amount)
    end subroutine

    subroutine flops_real64(count)
        real(c_double), intent(in) :: count
        call c_flops(count)
    end subroutine

    subroutine add_int32(metric, amount)
        integer(nestlog_metric), intent(in) :: metric
        integer(c_int32_t), intent(in) :: amount
        call c_add(metric, real(amount, c_double))
    end subroutine

    subroutine flops_int32(count)
        integer(c_int32_t), intent(in) :: count
        call c_flops(real(count, c_double))
    end subroutine

    subroutine add_int64(metric, amount)
        integer(nestlog_metric), intent(in) :: metric
        integer(c_int64_t), intent(in) :: amount
        call c_add(metric, real(amount, c_double))
    end subroutine

    subroutine flops_int64(count)
        integer(c_int64_t), intent(in) :: count
        call c_flops(real(count, c_double))
    end subroutine

    subroutine nestlog_attach(place, status)
        integer(nestlog_place), intent(in) :: place
        integer, intent(out), optional :: status
        call pass_on(c_attach(place), status)
    end subroutine

    subroutine nestlog_pause(status)
        integer, intent(out), optional :: status
        call pass_on(c_pause(), status)
    end subroutine

    subroutine nestlog_resume(status)
        integer, intent(out), optional :: status
        call pass_on(c_resume(), status)
    end subroutine

    subroutine nestlog_reset(status)
        integer, intent(out), optional :: status
        call pass_on(c_reset(), status)
    end subroutine

    subroutine nestlog_set_metadata(key, value, status)
        character(*), intent(in) :: key
        character(*), intent(in) :: value
        integer, intent(out), optional :: status
        call pass_on(c_set_metadata(to_c(key), to_c(value)), status)
    end subroutine

    subroutine nestlog_set_threshold(percent, status)
        real(c_double), intent(in) :: percent
        integer, intent(out), optional :: status
        call pass_on(c_set_threshold(percent), status)
    end subroutine

    subroutine nestlog_set_clock(now_ns, context, status)
        type(c_funptr), intent(in) :: now_ns
        type(c_ptr), intent(in) :: context
        integer, intent(out), optional :: status
        call pass_on(c_set_clock(now_ns, context), status)
    end subroutine

    function nestlog_last_error() result(text)
        character(:), allocatable :: text
        call from_c(c_last_error(), text)
    end function

    function nestlog_version() result(text)
        character(:), allocatable :: text
        call from_c(c_version(), text)
    end function

end module
