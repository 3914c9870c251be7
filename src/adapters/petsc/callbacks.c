/* PETSc before 3.20: one pair of callbacks for events, which we share with its own log, and none for stages. */
#include <petscsys.h>

#if PETSC_VERSION_LT(3, 20, 0)
#include <petsc/private/logimpl.h>

#include "adapters/petsc/events.h"
#include "loader/symbols.h"

enum { MOST_STAGES = 128 }; /* deeper ones are not recorded */

typedef __typeof__(PetscLogPLB) callback;

static PetscStageLog stage_log; /* NULL unless we are listening */
static callback *begin_slot, *end_slot, their_begin, their_end;
static int open_stages[MOST_STAGES], open_count;

const char *nl_petsc_name(nestlog_kind kind, int number)
{
    return kind == NESTLOG_STAGE ? stage_log->stageInfo[number].name : stage_log->eventLog->eventInfo[number].name;
}

/* Makes our open stages the first `count` of `pushed`. */
static void open_only(const int *pushed, int count)
{
    int same = 0;
    while (same < open_count && same < count && open_stages[same] == pushed[same])
        same++;
    while (open_count > same)
        nl_petsc_end(NESTLOG_STAGE, open_stages[--open_count]);
    for (; open_count < count && open_count < MOST_STAGES; open_count++)
        nl_petsc_begin(NESTLOG_STAGE, open_stages[open_count] = pushed[open_count]);
}

/* The bottom of PETSc's stack is its main stage, which is our root. */
static void follow_stages(void)
{
    open_only(stage_log->stack->stack + 1, stage_log->stack->top);
}

static PetscErrorCode on_begin(PetscLogEvent event, int thread, PetscObject a, PetscObject b, PetscObject c,
                               PetscObject d)
{
    follow_stages();
    PetscErrorCode code = their_begin ? their_begin(event, thread, a, b, c, d) : 0;
    nl_petsc_begin(NESTLOG_EVENT, event);
    return code;
}

static PetscErrorCode on_end(PetscLogEvent event, int thread, PetscObject a, PetscObject b, PetscObject c,
                             PetscObject d)
{
    follow_stages();
    nl_petsc_end(NESTLOG_EVENT, event);
    return their_end ? their_end(event, thread, a, b, c, d) : 0;
}

static void take_slots(void)
{
    if (*begin_slot == on_begin)
        return;
    their_begin = *begin_slot;
    their_end = *end_slot;
    *begin_slot = on_begin;
    *end_slot = on_end;
}

/* This field lies after the one whose size depends on the options, in the items of the array that holds the names. */
static bool has_our_layout(void)
{
    PetscEventPerfLog theirs = NULL;
    return !NL_FUNCTION(PetscStageLogGetEventPerfLog)(stage_log, 0, &theirs) &&
           theirs == stage_log->stageInfo[0].eventLog;
}

bool nl_petsc_listen(void)
{
    begin_slot = NL_VARIABLE(PetscLogPLB);
    end_slot = NL_VARIABLE(PetscLogPLE);
    stage_log = *NL_VARIABLE(petsc_stageLog);
    if (stage_log && !has_our_layout())
        stage_log = NULL;
    if (stage_log)
        take_slots();
    return stage_log;
}

void nl_petsc_stop_listening(void)
{
    if (!stage_log)
        return;
    open_only(NULL, 0);
    if (*begin_slot == on_begin) {
        *begin_slot = their_begin;
        *end_slot = their_end;
    }
    stage_log = NULL;
}

/* When the adapter is preloaded it stands in for the calls that change the stage or the callbacks, and so hears of
 * that at once. */
#define STAND_IN(name, parameters, arguments, afterwards)                 \
    static _Atomic nl_function real_##name;                               \
    static PetscErrorCode wrap_##name parameters                          \
    {                                                                     \
        PetscErrorCode code = ((__typeof__(name) *)real_##name)arguments; \
        if (stage_log)                                                    \
            afterwards;                                                   \
        return code;                                                      \
    }

STAND_IN(PetscLogStagePush, (PetscLogStage stage), (stage), follow_stages())
STAND_IN(PetscLogStagePop, (void), (), follow_stages())
STAND_IN(PetscLogDefaultBegin, (void), (), take_slots())
STAND_IN(PetscLogNestedBegin, (void), (), take_slots())

/* A program that hears of a log which is only ours would not start the one that it needs. */
static void leave_ours_out(PetscBool *is_active)
{
    if (*begin_slot == on_begin)
        *is_active = their_begin && their_end ? PETSC_TRUE : PETSC_FALSE;
}

STAND_IN(PetscLogIsActive, (PetscBool * is_active), (is_active), leave_ours_out(is_active))

const nl_wrapper nl_petsc_wrappers[] = {
    NL_PETSC_WRAPPER(PetscLogStagePush),   NL_PETSC_WRAPPER(PetscLogStagePop), NL_PETSC_WRAPPER(PetscLogDefaultBegin),
    NL_PETSC_WRAPPER(PetscLogNestedBegin), NL_PETSC_WRAPPER(PetscLogIsActive), {0},
};
#endif
