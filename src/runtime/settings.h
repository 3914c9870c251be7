/* The NESTLOG_* variables, as plain data that one broadcast can carry. */
#pragma once

#include "base/error.h"
#include "runtime/fence.h"
#include "transform/detail_policy.h"

enum { NL_SETTING_BYTES = 4096 };

typedef enum { NL_DETAIL_SPREAD, NL_DETAIL_ALL, NL_DETAIL_NONE, NL_DETAIL_LISTED } nl_detail;

typedef struct {
    bool is_off, wants_sync, has_timeline, records_files, samples_heap;
    bool has_own_outputs;     /* from a call, and not from NESTLOG_OUTPUT */
    bool is_for_helper;       /* as in base/ancestry.h */
    bool has_parents_outputs; /* a helper has inherited them, and leaves those names to the process that it helps */
    bool is_for_site;         /* as in base/site.h */
    int sampling_rate;        /* a second, or 0 without stacks */
    unsigned left_out; /* a bit for each nl_adapter. Only a site's count: any other process goes by its own variable */
    double threshold;
    double watchdog_ns; /* 0 without a watchdog */
    nl_gpu fence;
    nl_detail detail;
    char exclude[NL_SETTING_BYTES];
    char detail_ranks[NL_SETTING_BYTES], outputs[NL_SETTING_BYTES], metrics[NL_SETTING_BYTES];
    char folder[NL_SETTING_BYTES]; /* where relative outputs go, even if the program moves on */
    char step[NL_SETTING_BYTES];   /* the event whose calls are steps; empty for the default */
    char spool[NL_SETTING_BYTES];  /* a folder, or empty */
} nl_settings;

/* The working directory at init, or "." if it had none. */
static inline const char *nl_settings_folder(const nl_settings *settings)
{
    return *settings->folder ? settings->folder : ".";
}

/* Whether a program has something to record even if it has no MPI and no marks. */
static inline bool nl_settings_record_by_themselves(const nl_settings *settings)
{
    return settings->sampling_rate || settings->records_files || settings->samples_heap;
}

/* From this process's environment. A bad value is printed, fails, and leaves the default. */
bool nl_settings_read(nl_settings *settings, nl_error *error);

/* The same for the site's. */
bool nl_settings_read_for_site(nl_settings *settings, nl_error *error);

/* For when another process has said what is wrong with them. */
void nl_settings_read_quietly(nl_settings *settings);

/* For the rank at `position` of `count`, which is `world_rank`. */
nl_detail_policy nl_settings_detail_policy(const nl_settings *settings, int position, int count, int world_rank);
