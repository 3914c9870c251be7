/* For adapters, which record a program from outside it and cannot know its MPI when they are built. Their inits need no
 * nestlog_finalize: MPI_Finalize or the exit of the process writes the report. */
#ifndef NESTLOG_ADAPTER_H
#define NESTLOG_ADAPTER_H

#include "record.h"

#ifdef __cplusplus
extern "C" {
#endif

/* nestlog_init on MPI_COMM_WORLD, as MPI_Init returns and before the program can do anything else with MPI. Collective.
 * If other ranks do not make the call, it ends the job after a deadline. */
NESTLOG_API nestlog_status nestlog_init_with_mpi(void);

/* nestlog_init on MPI_COMM_NULL, unless the process has had an init. Any later init takes over. It never communicates,
 * and is safe from any thread. */
NESTLOG_API nestlog_status nestlog_init_without_mpi(void);

/* `total` is a count that only grows, kept by another library. From now on the calling thread reads it at every begin
 * and end, and adds what it has gained to the counter `metric` in the event that was open. Several threads may follow
 * the same one, and share its gains. With NULL, all stop. Up to 8 can be followed. */
NESTLOG_API nestlog_status nestlog_follow(nestlog_metric metric, const double *total);

#ifdef __cplusplus
}
#endif

#endif
