/* A *job* is the ranks of one report, and a name that they all know, under which they leave files. */
#pragma once

#include <limits.h>

#include "rawdata/spool_file.h"
#include "reduce/comm.h"
#include "runtime/settings.h"

typedef struct {
    nl_spool_job shared;
    bool is_agreed;        /* by communicating, so that no other job has its name */
    bool is_bystander;     /* this rank wants no report unless another has recorded something */
    int position, size;    /* the size is 0 if the launcher does not tell it */
    int first_rank;        /* in the world */
    char folder[PATH_MAX]; /* STEM.spool; empty if there was no room for its name */
} nl_job;

/* Collective. Without a spool, the ranks are listed only where that is quick. */
void nl_job_agree(nl_job *job, const nl_comm *comm, const nl_settings *settings, nl_error *error);

/* These send no message. The name comes from what the launcher has told all ranks, so a later job may have it too. */
void nl_job_of_comm(nl_job *job, const nl_comm *given, const nl_settings *settings);
void nl_job_of_world(nl_job *job, const nl_settings *settings);
