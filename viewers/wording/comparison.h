/* The words of a comparison, for the terminal, Markdown and the page. */
#pragma once

#include "analysis/comparison.h"
#include "viewers/options/changes.h"

/* "a.xml", or "the median of a.xml and 2 others". */
void nl_add_side_name(nl_string *string, const nl_comparison *comparison, int side);

/* "poisson: 4 ranks on 1 host, 1.52 s", and the range if it has several runs. */
void nl_add_side_summary(nl_string *string, const nl_comparison *comparison, int side);

/* "The run takes 1.75 ms less (-17.5%).", and with a metric the same of that. */
void nl_add_outcome(nl_string *string, const nl_comparison *comparison);

/* Of a figure: "ns", or that of the metric. */
const char *nl_figure_unit(const nl_comparison *comparison, nl_figure figure);

/* A time, or an amount of the metric. */
void nl_add_figure(nl_string *string, const nl_comparison *comparison, nl_figure figure, double value);

/* That of one side: "hidden" if it hides the path, and nothing if it never entered it. */
void nl_add_side_figure(nl_string *string, const nl_comparison *comparison, int side, uint32_t node, nl_figure figure);

/* "+1.20 ms" or "unknown"; and "+12.5%", "29.2x", "new", "gone" or nothing. */
void nl_add_change(nl_string *string, const nl_comparison *comparison, uint32_t node, nl_figure figure);
void nl_add_growth(nl_string *string, const nl_comparison *comparison, uint32_t node, nl_figure figure);

/* What a regression is of: its path, or "the elapsed time". */
void nl_add_regressed(nl_string *string, const nl_comparison *comparison, const nl_regression *regression);

/* What follows that: " went from 5.00 ms to 5.50 ms, up by more than 9.9%". */
void nl_add_regression(nl_string *string, const nl_comparison *comparison, const nl_regression *regression);

/* What the figures are, and what the rows leave out. */
void nl_add_changes_key(nl_string *string, const nl_comparison *comparison, const nl_changes *changes);
