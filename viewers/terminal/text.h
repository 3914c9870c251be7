/* The parts of the text report. The command also shows them one at a time. */
#pragma once

#include "viewers/options/view.h"

/* The whole of it, a comparison, a scaling study and a survey. */
nl_write nl_write_text, nl_write_diff_text, nl_write_scaling_text, nl_write_survey_text;

/* What ran; and where the time went and the efficiencies, as far as they are known. */
nl_write nl_write_heading, nl_write_headlines;

/* Each of these starts with a blank line, and writes nothing if it has nothing to say. */
nl_write nl_write_positions, nl_write_tree, nl_write_loops, nl_write_metrics, nl_write_warnings;
nl_write nl_write_flat, nl_write_callers, nl_write_findings, nl_write_top_findings;

/* These start with a blank line too, and say so if the profile lacks what they show. */
nl_write nl_write_timeline, nl_write_waiting, nl_write_steps, nl_write_messages, nl_write_files, nl_write_memory,
    nl_write_lines, nl_write_libraries;

/* The note for a profile without timeline samples. */
#define NL_NO_TIMELINE                                                                                              \
    "\nIt has no timeline. Other tools and older profiles have none, NESTLOG_TIMELINE=off turns it off, and ranks " \
    "share one only if one init started them."
