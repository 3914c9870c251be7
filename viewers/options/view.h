/* A viewer writes a profile in one format. Viewers need the C locale, and never communicate. */
#pragma once

#include <stdio.h>

#include "analysis/own_code.h"
#include "transform/prune.h"

/* A table highlights the slowest rank when it has this many times the mean, and exceeds it by this share of the run. */
#define NL_UNEVEN_RATIO 1.2
#define NL_UNEVEN_SHARE 0.01

typedef enum { NL_BY_DEFAULT, NL_BY_TIME, NL_BY_SELF, NL_BY_CALLS, NL_BY_MAX, NL_BY_NAME, NL_BY_METRIC } nl_sort_key;

/* What to write, and how. Zero is the default for all but the profile. */
typedef struct {
    const nl_profile *profile;
    const char *metric;        /* to show beside time, or in folded stacks in its place */
    const char *filter;        /* the flat table: only names that match */
    const char *callee;        /* the name whose callers to show */
    const char *source_folder; /* under which source files are looked for; a page holds no text without it */
    /* Of several runs, one of these is set, and the profile is their shape (analysis/study.h). */
    const struct nl_comparison *comparison;
    const struct nl_scaling *scaling;
    const struct nl_survey *survey; /* in place of any profile */
    nl_sort_key sort;
    uint32_t levels;     /* of the text tree, the root's among them */
    uint32_t most_rows;  /* of a table, or of the text tree, whose threshold rises to fit them; 0 for any */
    bool is_partial;     /* paths were left out on purpose, so the text report is the tree alone */
    bool all_frames;     /* the insides of runtimes too, and every link of a chain of callers */
    bool sums_ranks;     /* folded stacks: the sum over ranks, and not the mean */
    bool omits_warnings; /* because they are printed beside it */
    bool omits_page;     /* `xml` is the profile alone, which no browser shows */
    bool is_decorated;   /* with colour and bars */
    uint32_t columns;    /* of the terminal */
} nl_view;

/* False if out of memory. The caller looks for errors on the file. */
typedef bool nl_write(FILE *file, const nl_view *view);

/* With all frames, each node is its own owner. */
nl_own_code nl_view_own_code(const nl_view *view);

/* Calls `write` on the profile without the insides of runtimes, unless the view has all frames. */
bool nl_write_own_code(FILE *file, const nl_view *view, nl_write *write);

/* The index of the view's metric, or NL_NONE. */
uint32_t nl_view_metric(const nl_view *view);

/* What its threshold hides: the paths that have little of the time, and little of the view's counter too. */
nl_selection nl_view_threshold(const nl_view *view);

/* Calls `write` on the profile less what its threshold hides. */
bool nl_write_above_threshold(FILE *file, const nl_view *view, nl_write *write);

/* The same for any part of it. */
bool nl_write_selection(FILE *file, const nl_view *view, nl_selection selection, nl_write *write);

/* Writes the string, and empties it. */
void nl_flush(FILE *file, nl_string *string);
