/* PETSc 3.20 and later: a log handler of our own, beside whichever others are running. */
#include <petscsys.h>

#if PETSC_VERSION_GE(3, 20, 0)
#include <petsc/private/loghandlerimpl.h>

#include "adapters/petsc/events.h"
#include "loader/symbols.h"

static PetscLogHandler handler;
static __typeof__(PetscLogEventGetName) *get_event_name;
static __typeof__(PetscLogStageGetName) *get_stage_name;
static int stages; /* that are pushed. The first is PETSc's main stage, which is our root. */
static bool is_viewing;

const char *nl_petsc_name(nestlog_kind kind, int number)
{
    const char *name = NULL;
    return (kind == NESTLOG_STAGE ? get_stage_name : get_event_name)(number, &name) ? NULL : name;
}

static PetscErrorCode on_begin(PetscLogHandler self, PetscLogEvent event, PetscObject a, PetscObject b, PetscObject c,
                               PetscObject d)
{
    (void)self, (void)a, (void)b, (void)c, (void)d;
    nl_petsc_begin(NESTLOG_EVENT, event);
    return PETSC_SUCCESS;
}

static PetscErrorCode on_end(PetscLogHandler self, PetscLogEvent event, PetscObject a, PetscObject b, PetscObject c,
                             PetscObject d)
{
    (void)self, (void)a, (void)b, (void)c, (void)d;
    nl_petsc_end(NESTLOG_EVENT, event);
    return PETSC_SUCCESS;
}

static PetscErrorCode on_push(PetscLogHandler self, PetscLogStage stage)
{
    (void)self;
    if (stages++ > 0 && !is_viewing)
        nl_petsc_begin(NESTLOG_STAGE, stage);
    return PETSC_SUCCESS;
}

static PetscErrorCode on_pop(PetscLogHandler self, PetscLogStage stage)
{
    (void)self;
    if (--stages > 0 && !is_viewing)
        nl_petsc_end(NESTLOG_STAGE, stage);
    return PETSC_SUCCESS;
}

static PetscErrorCode construct(PetscLogHandler self)
{
    self->ops->eventbegin = on_begin;
    self->ops->eventend = on_end;
    self->ops->stagepush = on_push;
    self->ops->stagepop = on_pop;
    return PETSC_SUCCESS;
}

/* Making an object on a larger communicator would be a collective call. */
static MPI_Comm this_rank_alone(void)
{
#if defined(OPEN_MPI) && !(defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0)
    return nl_find_symbol("ompi_mpi_comm_self");
#else
    return MPI_COMM_SELF;
#endif
}

/* PETSc has few slots for handlers, and its error for none being left would be fatal. */
static bool has_free_slot(void)
{
    const PetscLogHandlerHot *slots = *NL_VARIABLE(PetscLogHandlers);
    for (int i = 0; i < PETSC_LOG_HANDLER_MAX; i++)
        if (!slots[i].handler)
            return true;
    return false;
}

static PetscErrorCode ignore(PetscLogEvent event, int thread, PetscObject a, PetscObject b, PetscObject c,
                             PetscObject d)
{
    (void)event, (void)thread, (void)a, (void)b, (void)c, (void)d;
    return PETSC_SUCCESS;
}

/* A handler's operations lie after a header whose size depends on the options. PETSc makes one of its own here, and
 * shows that handler's first operations in a public table, so they can be compared with what we would read. */
static bool has_our_layout(void)
{
    PetscLogHandler trial = NULL;
    if (NL_FUNCTION(PetscLogHandlerCreateLegacy)(this_rank_alone(), ignore, ignore, NULL, NULL, &trial))
        return false;
    bool is_same = false;
    if (!NL_FUNCTION(PetscLogHandlerStart)(trial)) {
        const PetscLogHandlerHot *slots = *NL_VARIABLE(PetscLogHandlers);
        for (int i = 0; i < PETSC_LOG_HANDLER_MAX; i++)
            if (slots[i].handler == trial)
                is_same = slots[i].eventBegin == trial->ops->eventbegin && slots[i].eventEnd == trial->ops->eventend;
        (void)NL_FUNCTION(PetscLogHandlerStop)(trial);
    }
    (void)NL_FUNCTION(PetscLogHandlerDestroy)(&trial);
    return is_same;
}

bool nl_petsc_listen(void)
{
    get_event_name = NL_FUNCTION(PetscLogEventGetName);
    get_stage_name = NL_FUNCTION(PetscLogStageGetName);
    stages = 0;
    return has_free_slot() && has_our_layout() && !NL_FUNCTION(PetscLogHandlerRegister)("nestlog", construct) &&
           !NL_FUNCTION(PetscLogHandlerCreate)(this_rank_alone(), &handler) &&
           !NL_FUNCTION(PetscLogHandlerSetType)(handler, "nestlog") && !NL_FUNCTION(PetscLogHandlerStart)(handler);
}

void nl_petsc_stop_listening(void)
{
    if (!handler)
        return;
    (void)NL_FUNCTION(PetscLogHandlerStop)(handler);
    (void)NL_FUNCTION(PetscLogHandlerDestroy)(&handler);
}

static _Atomic nl_function real_PetscLogView, real_PetscLogIsActive;

/* A view pops every stage and pushes it again, which would end the events that are open in it. A preloaded adapter
 * stands in for the call, and lets that pass. */
static PetscErrorCode wrap_PetscLogView(PetscViewer viewer)
{
    is_viewing = true;
    PetscErrorCode code = ((__typeof__(PetscLogView) *)real_PetscLogView)(viewer);
    is_viewing = false;
    return code;
}

/* A program that hears of a log which is only ours would not start the one that it needs. */
static PetscErrorCode wrap_PetscLogIsActive(PetscBool *is_active)
{
    PetscErrorCode code = ((__typeof__(PetscLogIsActive) *)real_PetscLogIsActive)(is_active);
    const PetscLogHandlerHot *slots = *NL_VARIABLE(PetscLogHandlers);
    bool has_other = false;
    for (int i = 0; i < PETSC_LOG_HANDLER_MAX; i++)
        has_other |= slots[i].handler && slots[i].handler != handler;
    if (!code && !has_other)
        *is_active = PETSC_FALSE;
    return code;
}

const nl_wrapper nl_petsc_wrappers[] = {NL_PETSC_WRAPPER(PetscLogView), NL_PETSC_WRAPPER(PetscLogIsActive), {0}};
#endif
