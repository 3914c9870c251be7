/* What the CSVs share: a walk over the paths, and fields that stay text in a spreadsheet. What is unknown is empty. */
#pragma once

#include "analysis/activities.h"
#include "analysis/hosts.h"
#include "viewers/options/view.h"

typedef struct nl_sheet nl_sheet;

struct nl_sheet {
    const nl_view *view;
    const char *columns;       /* those after `path`, and before any metrics */
    const char *after_metrics; /* NULL for a sheet that has no metrics */
    void (*add_rows)(nl_sheet *sheet, uint32_t node);
    /* For the sheets that need them. */
    const double *caused_ns; /* for each node or row; NULL if it is unknown */
    const nl_split *splits;  /* likewise */
    const nl_hosts *hosts;
    bool has_samples;

    nl_string line, field;
    bool has_field;   /* the row that is at hand */
    const char *path; /* of the node that is at hand */
};

/* A row starts with its path. It ends with its name and depth, after the columns that scripts may find by position. */
void nl_row_start(nl_sheet *sheet);
void nl_row_end(nl_sheet *sheet, uint32_t node);

void nl_field_text(nl_sheet *sheet, const char *text);
void nl_field_integer(nl_sheet *sheet, bool is_known, nl_u128 value);
void nl_field_real(nl_sheet *sheet, double value);
void nl_field_hash(nl_sheet *sheet, uint32_t node); /* empty for NL_NONE */

/* A metric gets `metric/` before a title that the sheet has, or that is in the comma list `reserved`. */
bool nl_sheet_write(FILE *file, nl_sheet sheet, const char *reserved);

/* For a sheet whose rows are no paths, and start with nl_field_text. The second is false if it ran out of memory. */
void nl_row_write(FILE *file, nl_sheet *sheet);
bool nl_sheet_free(nl_sheet *sheet);
