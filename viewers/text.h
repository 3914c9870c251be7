/* The parts of the text report. The command also shows them one at a time. */
#ifndef NL_VIEWERS_TEXT_H
#define NL_VIEWERS_TEXT_H

#include "viewers/viewer.h"

/* Each but the first starts with a blank line, and writes nothing if it has nothing to say. */
nl_write nl_write_heading, nl_write_positions, nl_write_tree, nl_write_loops, nl_write_metrics, nl_write_warnings;
nl_write nl_write_flat, nl_write_callers, nl_write_findings, nl_write_top_findings;

/* "poisson: 4 ranks on 2 hosts, 1.52 s" */
void nl_add_run(nl_string *string, const nl_profile *profile);

/* "2026-01-31T12:00:00Z" */
void nl_add_date(nl_string *string, int64_t seconds);

#endif
