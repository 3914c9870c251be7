/* PETSc's events, stages and flops as ours. */
#pragma once

#include <nestlog.h>

#include "loader/backend.h"

/* Forgets PETSc's numbers, which start again with every PetscInitialize. */
void nl_petsc_events_start(const double *total_flops);
void nl_petsc_events_stop(void);

/* `number` is that of an event or a stage in PETSc. */
void nl_petsc_begin(nestlog_kind kind, int number);
void nl_petsc_end(nestlog_kind kind, int number);

/* From callbacks.c before PETSc 3.20, and from handler.c since. Listening fails, and changes nothing, if the
 * program's PETSc is laid out otherwise than the build's. */
bool nl_petsc_listen(void);
void nl_petsc_stop_listening(void);
const char *nl_petsc_name(nestlog_kind kind, int number);
extern const nl_wrapper nl_petsc_wrappers[];

#define NL_PETSC_WRAPPER(function)                                                           \
    {                                                                                        \
        .name = #function, .wrapper = (nl_function)wrap_##function, .real = &real_##function \
    }
