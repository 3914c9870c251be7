/* Puts time down to the program's own code. A *task* is the outermost function or event that does little but output, or
 * input. The *owner* of a node is the task that it lies in; or for a function of a runtime, the code that called into
 * that; or else the node itself. A profile without functions has only owners of the last sort. */
#pragma once

#include "profile/profile.h"

/* The main threads' time, as a mean over ranks, without MPI and our own cost. */
typedef struct {
    double ns[NL_WORKS];
} nl_work_split;

/* The last formats text, and is not seen to write it. */
typedef enum { NL_NO_TASK, NL_OUTPUT, NL_INPUT, NL_TEXT_IN_MEMORY, NL_TASKS } nl_task;

typedef struct {
    const nl_profile *profile;
    struct {
        uint32_t owner;
        nl_work work; /* of its self time */
        bool is_task;
    } * nodes; /* NULL if the profile has no functions, or memory ran out */
    bool failed;
} nl_own_code;

nl_own_code nl_own_code_of(const nl_profile *profile);

/* False if it had run out of memory. */
bool nl_own_code_free(nl_own_code *code);

static inline uint32_t nl_owner_of(const nl_own_code *code, uint32_t index)
{
    return code->nodes ? code->nodes[index].owner : index;
}

/* Of a node itself; and of all at and below it. */
nl_work_split nl_self_work(const nl_own_code *code, uint32_t index);
nl_work_split nl_work_below(const nl_own_code *code, uint32_t index);

double nl_work_total_ns(const nl_work_split *split);
double nl_work_io_ns(const nl_work_split *split);

/* Of a task, the kind of input or output with the most. Of any other owner, the kind with more than half of what it
 * owns, or NL_OWN_WORK. The second goes by all that is below it, whoever owns that. */
nl_work nl_main_work(const nl_own_code *code, uint32_t index);
nl_work nl_main_work_below(const nl_own_code *code, uint32_t index);

nl_task nl_task_at(const nl_own_code *code, uint32_t index);

/* The same for any path of which input and output are more than half, be it a task or not. */
nl_task nl_io_below(const nl_own_code *code, uint32_t index);
