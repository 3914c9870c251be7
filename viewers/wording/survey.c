#include "viewers/wording/survey.h"

#include <math.h>

#include "base/text.h"
#include "viewers/wording/activities.h"

const char *nl_part_label(int part)
{
    return part == NL_ABSENT ? "ended" : nl_activity_labels[part];
}

static void add_day(nl_string *string, const char *before, int64_t seconds)
{
    nl_string_add(string, before);
    uint32_t start = string->count;
    nl_string_add_date(string, seconds);
    nl_string_cut(string, start + (uint32_t)strcspn(nl_string_text(string) + start, "T"));
}

void nl_add_survey_runs(nl_string *string, const nl_survey *survey, const nl_usage *all)
{
    enum { DAY_S = 24 * NL_HOUR_S };
    int64_t first = 0, last = 0;
    NL_EACH (const nl_survey_run, run, survey->runs.items, survey->runs.count) {
        first = first ? first : run->summary.started;
        last = run->summary.started;
    }
    nl_string_format(string, "%u run%s", all->runs, all->runs == 1 ? "" : "s");
    bool is_one_day = first / DAY_S == last / DAY_S;
    if (first)
        add_day(string, is_one_day ? " on " : " from ", first);
    if (!is_one_day)
        add_day(string, " to ", last);
    if (all->cut_short)
        nl_string_format(string, ", %u of them cut short or still running", all->cut_short);
}

void nl_add_survey_caveats(nl_string *lines, const nl_survey *survey)
{
    uint32_t unexplained = 0;
    NL_EACH (const nl_survey_run, run, survey->runs.items, survey->runs.count)
        unexplained += isnan(nl_usage_of_run(run).lost) != 0;
    if (survey->unread_count)
        nl_string_format(lines, "%u file%s could not be read.\n", survey->unread_count,
                         survey->unread_count == 1 ? "" : "s");
    if (unexplained)
        nl_string_format(lines, "The losses and shares leave out %u run%s whose time in MPI is not known.\n",
                         unexplained, unexplained == 1 ? "" : "s");
}

void nl_add_commonest_finding(nl_string *string, const nl_survey_row *row)
{
    if (!row->finding_runs)
        return;
    nl_text_show(string, row->finding, 40);
    nl_string_format(string, " (%u of %u)", row->finding_runs, row->usage.runs);
}
