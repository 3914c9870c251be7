#include "analysis/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "analysis/finding.h"
#include "base/nanoseconds.h"
#include "base/text.h"

const char *const nl_survey_key_words[] = {"program", "user", "account", "month"};

void nl_survey_add(nl_survey *survey, nl_summary summary, const char *file, bool may_be_copy)
{
    char month[24] = "";
    const struct tm *start = summary.started ? gmtime_r(&(time_t){summary.started}, &(struct tm){0}) : NULL;
    if (start)
        strftime(month, sizeof month, "%Y-%m", start);
    nl_survey_run run = {.summary = summary, .may_be_copy = may_be_copy};
    run.file = nl_pool_add(&survey->texts, file);
    run.month = nl_pool_add(&survey->texts, month);
    NL_APPEND(&survey->runs, run);
}

/* Zero for two records of one run. */
static int compare_identities(const nl_survey *survey, const nl_survey_run *a, const nl_survey_run *b)
{
    int order = NL_COMPARE(a->summary.started, b->summary.started);
    order = order ? order : NL_COMPARE(a->summary.elapsed_ns, b->summary.elapsed_ns);
    for (nl_summary_text text = 0; !order && text <= NL_SUMMARY_STEP; text++)
        order = strcmp(nl_survey_text(survey, a, text), nl_survey_text(survey, b, text));
    return order;
}

static int compare_runs(const void *left, const void *right, void *survey)
{
    const nl_survey_run *a = left, *b = right;
    int order = compare_identities(survey, a, b);
    order = order ? order : a->may_be_copy - b->may_be_copy;
    return order ? order : NL_COMPARE(a->file, b->file);
}

/* It also is if its name only adds to the other's, as with .gz. Any other file counts, even with the same summary. */
static bool is_copy(const nl_survey *survey, const nl_survey_run *run, const nl_survey_run *earlier)
{
    const char *file = nl_pool_text(&survey->texts, run->file), *other = nl_pool_text(&survey->texts, earlier->file);
    return (run->may_be_copy || nl_text_starts(file, other)) && compare_identities(survey, run, earlier) == 0;
}

bool nl_survey_finish(nl_survey *survey)
{
    nl_survey_run *runs = survey->runs.items;
    if (survey->runs.count)
        qsort_r(runs, survey->runs.count, sizeof *runs, compare_runs, survey);
    uint32_t kept = 0;
    NL_EACH (const nl_survey_run, run, runs, survey->runs.count)
        if (!kept || !is_copy(survey, run, &runs[kept - 1]))
            runs[kept++] = *run;
    survey->runs.count = kept;
    return !survey->texts.failed && !survey->runs.failed && !survey->unread.failed;
}

void nl_survey_free(nl_survey *survey)
{
    free(survey->texts.items);
    free(survey->runs.items);
    free(survey->unread.items);
}

const char *nl_survey_key_of(const nl_survey *survey, const nl_survey_run *run, nl_survey_key key)
{
    static const nl_summary_text texts[] = {
        [NL_KEY_PROGRAM] = NL_SUMMARY_PROGRAM, [NL_KEY_USER] = NL_SUMMARY_USER, [NL_KEY_ACCOUNT] = NL_SUMMARY_ACCOUNT};
    return key == NL_KEY_MONTH ? nl_pool_text(&survey->texts, run->month) : nl_survey_text(survey, run, texts[key]);
}

/* --- Usage --- */

static double add_known(double a, double b)
{
    return isnan(a) ? b : isnan(b) ? a : a + b;
}

static nl_usage no_usage(void)
{
    nl_usage usage = {.used = NAN, .lost = NAN, .explained = NAN};
    for (int part = 0; part < NL_PARTS; part++)
        usage.parts[part] = NAN;
    return usage;
}

static void add_usage(nl_usage *sum, const nl_usage *more)
{
    sum->used = add_known(sum->used, more->used);
    sum->lost = add_known(sum->lost, more->lost);
    sum->explained = add_known(sum->explained, more->explained);
    for (int part = 0; part < NL_PARTS; part++)
        sum->parts[part] = add_known(sum->parts[part], more->parts[part]);
    sum->runs += more->runs;
    sum->cut_short += more->cut_short;
}

/* The recorded ranks stand for the others, and a main thread for its workers. A run that cannot tell MPI from compute
 * says nothing of its loss. */
nl_usage nl_usage_of_run(const nl_survey_run *run)
{
    const nl_summary *summary = &run->summary;
    nl_usage usage = no_usage();
    usage.runs = 1;
    usage.cut_short = summary->texts[NL_SUMMARY_ENDING] != 0;
    usage.used = summary->cores ? (double)summary->elapsed_ns * summary->cores / NL_SECOND_NS : NAN;
    double lost_ns = 0;
    for (int part = NL_COMPUTE + 1; part < NL_PARTS; part++)
        lost_ns = add_known(lost_ns, summary->ns[part]);
    double whole_ns = summary->ns[NL_COMPUTE] + lost_ns;
    if (isnan(summary->ns[NL_IN_MPI]) || !(whole_ns > 0))
        return usage;
    for (int part = 0; part < NL_PARTS; part++)
        usage.parts[part] = usage.used * summary->ns[part] / whole_ns;
    usage.lost = usage.used * lost_ns / whole_ns;
    usage.explained = usage.used;
    return usage;
}

/* --- Tables --- */

typedef struct {
    const nl_survey *survey;
    nl_survey_keys keys;
} grouping;

static int compare_keys(const grouping *by, uint32_t a, uint32_t b)
{
    const nl_survey_run *runs = by->survey->runs.items;
    int order = 0;
    for (uint32_t i = 0; !order && i < by->keys.count; i++)
        order = strcmp(nl_survey_key_of(by->survey, &runs[a], by->keys.items[i]),
                       nl_survey_key_of(by->survey, &runs[b], by->keys.items[i]));
    return order;
}

static const char *finding_of(const nl_survey *survey, uint32_t run)
{
    return nl_survey_text(survey, &survey->runs.items[run], NL_SUMMARY_FINDING);
}

static int compare_members(const void *left, const void *right, void *context)
{
    const grouping *by = context;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    int order = compare_keys(by, a, b);
    order = order ? order : strcmp(finding_of(by->survey, a), finding_of(by->survey, b));
    return order ? order : NL_COMPARE(a, b);
}

/* That a run has no marks says nothing of its loss, and holds for most of a site's. So it gives way to any other
 * finding. On a tie, that of the runs which lost more is the commonest. */
static bool is_commoner(const char *finding, const nl_usage *alike, const nl_survey_row *row, double its_lost)
{
    const char *unmarked = nl_finding_words[NL_FOUND_UNMARKED];
    if (!*finding || !*row->finding)
        return *finding;
    if (strcmp(finding, unmarked) == 0 || strcmp(row->finding, unmarked) == 0)
        return strcmp(finding, unmarked) != 0;
    return alike->runs != row->finding_runs ? alike->runs > row->finding_runs : alike->lost > its_lost;
}

/* The members are in the order of their findings. */
static nl_survey_row make_row(const nl_survey *survey, const uint32_t *members, nl_span span)
{
    nl_survey_row row = {.members = span, .usage = no_usage(), .finding = ""};
    double most_lost = 0;
    for (uint32_t i = span.first, end = i + span.count; i < end;) {
        const char *finding = finding_of(survey, members[i]);
        nl_usage alike = no_usage();
        for (; i < end && strcmp(finding_of(survey, members[i]), finding) == 0; i++) {
            nl_usage own = nl_usage_of_run(&survey->runs.items[members[i]]);
            add_usage(&alike, &own);
        }
        add_usage(&row.usage, &alike);
        if (is_commoner(finding, &alike, &row, most_lost)) {
            row.finding = finding;
            row.finding_runs = alike.runs;
            most_lost = alike.lost;
        }
    }
    return row;
}

/* What is unknown comes last. */
static int compare_amounts(double a, double b)
{
    return NL_COMPARE(fmax(b, -1), fmax(a, -1));
}

static int compare_rows(const void *left, const void *right)
{
    const nl_survey_row *a = left, *b = right;
    int order = compare_amounts(a->usage.lost, b->usage.lost);
    order = order ? order : compare_amounts(a->usage.used, b->usage.used);
    return order ? order : NL_COMPARE(a->members.first, b->members.first);
}

nl_survey_table nl_survey_table_make(const nl_survey *survey, nl_survey_keys keys)
{
    nl_survey_table table = {.keys = keys};
    grouping by = {.survey = survey, .keys = keys};
    for (uint32_t i = 0; i < survey->runs.count; i++)
        NL_APPEND(&table.members, i);
    uint32_t *members = table.members.items, count = table.members.count;
    if (count)
        qsort_r(members, count, sizeof *members, compare_members, &by);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_keys(&by, members[first], members[end]) == 0)
            end++;
        NL_APPEND(&table.rows, make_row(survey, members, (nl_span){.first = first, .count = end - first}));
        nl_sort(members + first, end - first, sizeof *members, nl_compare_indices);
    }
    nl_sort(table.rows.items, table.rows.count, sizeof(nl_survey_row), compare_rows);
    return table;
}

bool nl_survey_table_free(nl_survey_table *table)
{
    free(table->rows.items);
    free(table->members.items);
    return !table->rows.failed && !table->members.failed;
}

nl_usage nl_survey_table_usage(const nl_survey_table *table, uint32_t first)
{
    nl_usage sum = no_usage();
    for (uint32_t i = first; i < table->rows.count; i++)
        add_usage(&sum, &table->rows.items[i].usage);
    return sum;
}
