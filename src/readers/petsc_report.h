/* PETSc's nested XML as it stands in the file: petsc_xml.c reads it, and petsc_import.c makes a profile of it. */
#pragma once

#include "io/input.h"

typedef enum {
    NL_PETSC_MEAN,
    NL_PETSC_MIN,
    NL_PETSC_MAX,
    NL_PETSC_MIN_RANK,
    NL_PETSC_MAX_RANK,
    NL_PETSC_PARTS
} nl_petsc_part;

/* Time is in percent of the run, and calls are for each call of the parent. */
typedef enum {
    NL_PETSC_MFLOP_RATE,
    NL_PETSC_MIB_RATE,
    NL_PETSC_REDUCTION_RATE,
    NL_PETSC_RATES,
    NL_PETSC_CALLS = NL_PETSC_RATES,
    NL_PETSC_TIME,
    NL_PETSC_MEASURES
} nl_petsc_measure;

/* Here and in the report, a figure that the file does not give is NaN. */
typedef struct {
    uint32_t parent;  /* NL_NONE at the top */
    uint32_t name_at; /* in `texts` */
    uint64_t line;
    bool is_stage, has_children;
    double measures[NL_PETSC_MEASURES][NL_PETSC_PARTS];
} nl_petsc_event;

typedef enum {
    NL_PETSC_SECONDS,
    NL_PETSC_THRESHOLD,
    NL_PETSC_RANKS,
    NL_PETSC_MEAN_SECONDS,
    NL_PETSC_MAX_SECONDS,
    NL_PETSC_LONGEST_RANK,
    NL_PETSC_SECONDS_RATIO, /* a ratio is the maximum over the minimum, or 0 if that is 0 */
    NL_PETSC_TOTAL_MFLOP,
    NL_PETSC_TOTAL_MIB,
    NL_PETSC_TOTAL_REDUCTIONS,
    NL_PETSC_MAX_REDUCTIONS,
    NL_PETSC_REDUCTIONS_RATIO,
    NL_PETSC_FIGURES
} nl_petsc_figure;

typedef enum { NL_PETSC_PROGRAM, NL_PETSC_HOST, NL_PETSC_DATE, NL_PETSC_RELEASE, NL_PETSC_LABELS } nl_petsc_label;

typedef struct {
    double figures[NL_PETSC_FIGURES];
    uint32_t labels_at[NL_PETSC_LABELS];
    bool is_old_layout;              /* whose threshold also drops `other` */
    nl_string texts;                 /* starts with an empty one */
    NL_ARRAY(nl_petsc_event) events; /* parents before their children */
} nl_petsc_report;

bool nl_petsc_import(nl_input *input, const nl_petsc_report *report);
