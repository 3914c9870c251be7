#include "profile/ranks.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static int32_t last_of(nl_run run)
{
    return run.first + (run.count - 1) * run.stride;
}

nl_ranks nl_ranks_in(const nl_runs *runs, nl_span set)
{
    return (nl_ranks){set.count ? runs->items + set.first : NULL, set.count};
}

uint32_t nl_ranks_count(nl_ranks ranks)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < ranks.run_count; i++)
        count += (uint32_t)ranks.runs[i].count;
    return count;
}

int32_t nl_ranks_at(nl_ranks ranks, uint32_t position)
{
    NL_EACH (const nl_run, run, ranks.runs, ranks.run_count) {
        if (position < (uint32_t)run->count)
            return run->first + (int32_t)position * run->stride;
        position -= (uint32_t)run->count;
    }
    return -1;
}

bool nl_ranks_has(nl_ranks ranks, int32_t rank)
{
    NL_EACH (const nl_run, run, ranks.runs, ranks.run_count)
        if (rank <= last_of(*run))
            return rank >= run->first && (rank - run->first) % run->stride == 0;
    return false;
}

bool nl_ranks_equal(nl_ranks a, nl_ranks b)
{
    return a.run_count == b.run_count && (!a.run_count || memcmp(a.runs, b.runs, a.run_count * sizeof *a.runs) == 0);
}

int32_t nl_ranks_first_missing(nl_ranks all, nl_ranks some)
{
    /* The two agree at every position before the first gap, and at none after it. */
    uint32_t low = 0, high = nl_ranks_count(some);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (nl_ranks_at(all, middle) == nl_ranks_at(some, middle))
            low = middle + 1;
        else
            high = middle;
    }
    return nl_ranks_at(all, low);
}

static void extend_by_one(nl_runs *runs, nl_span *set, int32_t rank)
{
    nl_run next = {rank, 1, 1};
    if (set->count) {
        nl_run *last = &runs->items[runs->count - 1];
        int32_t gap = rank - last_of(*last);
        if (last->count == 1 || gap == last->stride) {
            *last = (nl_run){last->first, last->count + 1, gap};
            return;
        }
        if (last->count == 2 && last->stride > 1) { /* two ranks make no pattern: 0,5-7 and not 0-5:5,6-7 */
            next = (nl_run){last_of(*last), 2, gap};
            *last = (nl_run){last->first, 1, 1};
        }
    } else {
        set->first = runs->count;
    }
    NL_APPEND(runs, next);
    set->count = runs->count - set->first;
}

void nl_ranks_extend(nl_runs *runs, nl_span *set, nl_run run)
{
    for (int32_t i = 0; i < run.count && !runs->failed; i++) {
        extend_by_one(runs, set, run.first + i * run.stride);
        nl_run *last = runs->failed ? NULL : &runs->items[runs->count - 1];
        if (last && last->count > 1 && last->stride == run.stride) { /* the rest would only lengthen it */
            last->count += run.count - 1 - i;
            return;
        }
    }
}

nl_span nl_ranks_one(nl_runs *runs, int32_t rank)
{
    nl_span set = {0};
    extend_by_one(runs, &set, rank);
    return set;
}

nl_span nl_ranks_copy(nl_runs *runs, nl_ranks ranks)
{
    return nl_ranks_union(runs, ranks, (nl_ranks){0});
}

/* Walks up a set. `run` is what is left of the current run; at the end its first rank is above all ranks. */
typedef struct {
    nl_ranks later;
    nl_run run;
} cursor;

static void skip(cursor *at, int32_t count)
{
    at->run.count -= count;
    if (at->run.count > 0) {
        at->run.first += count * at->run.stride;
    } else if (at->later.run_count) {
        at->run = *at->later.runs++;
        at->later.run_count--;
    } else {
        at->run = (nl_run){INT32_MAX, 0, 1};
    }
}

static cursor start_of(nl_ranks ranks)
{
    cursor at = {.later = ranks};
    skip(&at, 0);
    return at;
}

typedef enum { ONLY_A = 1, ONLY_B = 2, BOTH = 4 } side;

/* Takes the longest run of lowest ranks that lie on the same side, so that work goes by runs where it can. */
static side take(cursor *a, cursor *b, nl_run *taken)
{
    if (a->run.first == b->run.first) {
        *taken = a->run;
        taken->count = a->run.stride == b->run.stride ? NL_MIN(a->run.count, b->run.count) : 1;
        skip(a, taken->count);
        skip(b, taken->count);
        return BOTH;
    }
    cursor *low = a->run.first < b->run.first ? a : b, *high = low == a ? b : a;
    *taken = low->run;
    taken->count = NL_MIN(taken->count, (high->run.first - 1 - taken->first) / taken->stride + 1);
    skip(low, taken->count);
    return low == a ? ONLY_A : ONLY_B;
}

static nl_span combine(nl_runs *runs, nl_ranks a, nl_ranks b, unsigned kept_sides)
{
    nl_span set = {0};
    for (cursor in_a = start_of(a), in_b = start_of(b); in_a.run.count || in_b.run.count;) {
        nl_run taken;
        if (take(&in_a, &in_b, &taken) & kept_sides)
            nl_ranks_extend(runs, &set, taken);
    }
    return set;
}

nl_span nl_ranks_union(nl_runs *runs, nl_ranks a, nl_ranks b)
{
    return combine(runs, a, b, ONLY_A | ONLY_B | BOTH);
}

nl_span nl_ranks_without(nl_runs *runs, nl_ranks all, nl_ranks some)
{
    return combine(runs, all, some, ONLY_A);
}

int32_t nl_ranks_first_shared(nl_ranks a, nl_ranks b)
{
    for (cursor in_a = start_of(a), in_b = start_of(b); in_a.run.count && in_b.run.count;) {
        nl_run taken;
        if (take(&in_a, &in_b, &taken) == BOTH)
            return taken.first;
    }
    return -1;
}

static bool scan_rank(const char **text, int32_t *rank)
{
    nl_u128 value;
    *text += strspn(*text, " \t\r\n");
    bool valid = nl_text_scan_integer(text, &value) && value < NL_MAX_RANKS;
    *text += strspn(*text, " \t\r\n");
    *rank = valid ? (int32_t)value : 0;
    return valid;
}

static bool scan_after(const char **text, char mark, int32_t *rank)
{
    if (**text != mark)
        return true;
    ++*text;
    return scan_rank(text, rank);
}

static bool scan_run(const char **text, nl_run *run)
{
    *run = (nl_run){.stride = 1};
    if (!scan_rank(text, &run->first))
        return false;
    int32_t last = run->first;
    if (!scan_after(text, '-', &last) || !scan_after(text, ':', &run->stride) || last < run->first || !run->stride)
        return false;
    run->count = (last - run->first) / run->stride + 1;
    return true;
}

/* Adds a run that does not lie above *set, by building the set again. */
static void insert(nl_runs *runs, nl_span *set, nl_run run)
{
    nl_runs joined = {0};
    nl_span all = nl_ranks_union(&joined, nl_ranks_in(runs, *set), (nl_ranks){&run, 1});
    runs->count = set->first;
    runs->failed |= joined.failed;
    *set = nl_ranks_copy(runs, nl_ranks_in(&joined, all));
    free(joined.items);
}

bool nl_ranks_parse(nl_runs *runs, const char *text, nl_span *set)
{
    *set = (nl_span){0};
    for (text += strspn(text, ", \t\r\n"); *text; text += strspn(text, ", \t\r\n")) {
        nl_run run;
        if (!scan_run(&text, &run))
            return false;
        if (!set->count || run.first > last_of(runs->items[runs->count - 1]))
            nl_ranks_extend(runs, set, run);
        else
            insert(runs, set, run);
    }
    return true;
}

static void add_runs(nl_string *string, nl_ranks ranks, const char *comma)
{
    NL_EACH (const nl_run, run, ranks.runs, ranks.run_count) {
        if (run != ranks.runs)
            nl_string_add(string, comma);
        nl_string_add_integer(string, (uint32_t)run->first);
        if (run->count == 1)
            continue;
        nl_string_add(string, run->count == 2 && run->stride > 1 ? comma : "-");
        nl_string_add_integer(string, (uint32_t)last_of(*run));
        if (run->count > 2 && run->stride > 1)
            nl_string_format(string, ":%d", run->stride);
    }
}

void nl_ranks_format(nl_string *string, nl_ranks ranks)
{
    add_runs(string, ranks, ",");
}

void nl_ranks_describe(nl_string *string, nl_ranks ranks)
{
    uint32_t count = nl_ranks_count(ranks), shown = NL_MIN(ranks.run_count, 4);
    nl_string_add(string, count == 1 ? "rank " : "ranks ");
    add_runs(string, (nl_ranks){ranks.runs, shown}, ", ");
    if (shown < ranks.run_count)
        nl_string_format(string, ", ... (%u in all)", count);
}
