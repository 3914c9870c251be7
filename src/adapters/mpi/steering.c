/* The calls that are no events, and change how others are recorded. Each has a name in C and two in Fortran. */
#include "adapters/mpi/wrappers.h"

/* --- MPI_Pcontrol --- */

/* Levels are states and do not nest, unlike pauses. Other levels than 0 and 1 mean other things to other tools. */
static void control(int level)
{
    static _Thread_local bool is_paused;
    if (level != (is_paused ? 1 : 0))
        return;
    is_paused = !is_paused;
    if (is_paused)
        nestlog_pause();
    else
        nestlog_resume();
}

static _Atomic nl_function real_pcontrol;

/* Other tools take further arguments. */
static int pcontrol(int level, void *a, void *b, void *c, void *d, void *e)
{
    control(level);
    return ((int (*)(int, ...))real_pcontrol)(level, a, b, c, d, e);
}

/* It has an error argument in some libraries only, so whatever is in its place is passed on unread. */
#define FORTRAN_PCONTROL(name)                           \
    static _Atomic nl_function real_##name;              \
    static void name(const void *level, void *error)     \
    {                                                    \
        control(nl_fortran_integer(level));              \
        ((__typeof__(name) *)real_##name)(level, error); \
    }

FORTRAN_PCONTROL(pcontrol_mpif)
FORTRAN_PCONTROL(pcontrol_f08)

/* --- Error handlers ---
 *
 * A handler is the program's own code inside a call of MPI. It may make calls that other ranks join, or never return.
 * So the call ends where its handler starts. MPI passes a handler no context, so each gets a function of its own. */

typedef void handler_function(void *object, void *code, void *more, void *yet_more);

#define HANDLERS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
enum { MOST_HANDLERS = 16 };

static handler_function *_Atomic programs_handlers[MOST_HANDLERS];

static void run_handler(int number, void *object, void *code, void *more, void *yet_more)
{
    bool was_in_call = nl_open_call != 0;
    nl_call_leave(NULL);
    programs_handlers[number](object, code, more, yet_more);
    nl_open_call = was_in_call ? NL_CALL_WITHOUT_EVENT : 0;
}

#define DEFINE_HANDLER(number)                                                         \
    static void handler_##number(void *object, void *code, void *more, void *yet_more) \
    {                                                                                  \
        run_handler(number, object, code, more, yet_more);                             \
    }
HANDLERS(DEFINE_HANDLER)

#define LIST_HANDLER(number) handler_##number,
static handler_function *const our_handlers[MOST_HANDLERS] = {HANDLERS(LIST_HANDLER)};

/* The program's own, if it is none or there are too many. */
static handler_function *stand_in_for(handler_function *theirs)
{
    for (int i = 0; theirs && i < MOST_HANDLERS; i++) {
        handler_function *held = NULL;
        if (theirs == our_handlers[i] || atomic_compare_exchange_strong(&programs_handlers[i], &held, theirs) ||
            held == theirs)
            return our_handlers[i];
    }
    return theirs;
}

/* In C there is no third argument, and in Fortran no result. */
#define CREATE_HANDLER(name)                                                             \
    static _Atomic nl_function real_##name;                                              \
    static int name(handler_function *function, void *handle, void *error)               \
    {                                                                                    \
        return ((__typeof__(name) *)real_##name)(stand_in_for(function), handle, error); \
    }
#define IN_EACH_LANGUAGE(name) CREATE_HANDLER(name) CREATE_HANDLER(name##_mpif) CREATE_HANDLER(name##_f08)

IN_EACH_LANGUAGE(for_comm)
IN_EACH_LANGUAGE(for_win)
IN_EACH_LANGUAGE(for_file)

#define WRAPPER(symbol, function)                                                      \
    {                                                                                  \
        .name = (symbol), .wrapper = (nl_function)(function), .real = &real_##function \
    }
#define WRAPPERS(in_c, in_fortran, function) \
    WRAPPER(in_c, function), WRAPPER(in_fortran "_", function##_mpif), WRAPPER(in_fortran "_f08_", function##_f08)

const nl_wrapper nl_steering_wrappers[] = {
    WRAPPERS("MPI_Pcontrol", "mpi_pcontrol", pcontrol),
    WRAPPERS("MPI_Comm_create_errhandler", "mpi_comm_create_errhandler", for_comm),
    WRAPPERS("MPI_Win_create_errhandler", "mpi_win_create_errhandler", for_win),
    WRAPPERS("MPI_File_create_errhandler", "mpi_file_create_errhandler", for_file),
    {0},
};
