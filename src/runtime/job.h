/* A *job* is the ranks of one report, and a name that they all know, under which they leave files. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "rawdata/spool_file.h"
#include "reduce/comm.h"
#include "runtime/settings.h"

typedef struct {
    nl_spool_job shared;
    bool is_agreed;        /* by communicating, so that no other job has its name */
    bool is_bystander;     /* this rank wants no report unless another has recorded something */
    bool is_for_site;      /* its folder is among those of strangers, and may never hold up the program */
    bool is_left_out;      /* of the sample of ranks that stands for a large job of a site */
    int position, size;    /* the size is 0 if the launcher does not tell it */
    int first_rank;        /* in the world */
    char folder[PATH_MAX]; /* STEM.spool; empty if there was no room for its name */
    size_t fixed_bytes;    /* for a site: the folders after so much of that name are ours to make */
} nl_job;

/* Makes the folder, unless it is there. Returns 0 or an errno. Safe in a signal handler. */
int nl_job_make_folder(const nl_job *job);

/* For a new file in it, before the umask. */
static inline mode_t nl_job_file_mode(const nl_job *job)
{
    return job->is_for_site ? 0640 : 0666;
}

/* Collective. Without a spool, the ranks are listed only where that is quick. */
void nl_job_agree(nl_job *job, const nl_comm *comm, const nl_settings *settings, nl_error *error);

/* These send no message. The name comes from what the launcher has told all ranks, so a later job may have it too. */
void nl_job_of_comm(nl_job *job, const nl_comm *given, const nl_settings *settings);
void nl_job_of_world(nl_job *job, const nl_settings *settings);
