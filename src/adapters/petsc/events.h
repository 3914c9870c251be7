/* PETSc's events, stages and flops as ours. */
#ifndef NL_ADAPTERS_PETSC_EVENTS_H
#define NL_ADAPTERS_PETSC_EVENTS_H

#include <nestlog.h>
#include <stdbool.h>

/* Forgets PETSc's numbers, which start again with every PetscInitialize. */
void nl_petsc_events_start(const double *total_flops);

/* `number` is that of an event or a stage in PETSc. */
void nl_petsc_begin(nestlog_kind kind, int number);
void nl_petsc_end(nestlog_kind kind, int number);

/* Gives the open event the flops that PETSc has counted since the last begin or end. */
void nl_petsc_take_flops(void);

/* From callbacks.c before PETSc 3.20, and from handler.c since. */
bool nl_petsc_listen(void);
void nl_petsc_stop_listening(void);
const char *nl_petsc_name(nestlog_kind kind, int number);

#endif
