/* The formats for files and for other programs. */
#pragma once

#include "viewers/options/view.h"

nl_write nl_write_xml, nl_write_html, nl_write_folded, nl_write_csv, nl_write_ranks_csv, nl_write_petsc_xml;
nl_write nl_write_dot, nl_write_steps_csv, nl_write_messages_csv, nl_write_sizes_csv, nl_write_files_csv,
    nl_write_lines_csv, nl_write_speedscope, nl_write_hatchet;
nl_write nl_write_facts_csv, nl_write_findings_csv, nl_write_activities_csv, nl_write_memory_csv;
nl_write nl_write_diff_xml, nl_write_diff_html, nl_write_diff_folded, nl_write_diff_csv, nl_write_diff_markdown;
nl_write nl_write_scaling_xml, nl_write_scaling_html, nl_write_scaling_csv;
nl_write nl_write_survey_xml, nl_write_survey_html, nl_write_survey_csv;
