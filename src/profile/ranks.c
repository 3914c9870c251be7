#include "profile/ranks.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

static int32_t last_of(nl_range range)
{
    return range.first + (range.count - 1) * range.stride;
}

nl_ranks nl_ranks_in(const nl_ranges *ranges, nl_span set)
{
    return (nl_ranks){.ranges = set.count ? ranges->items + set.first : NULL, .range_count = set.count};
}

uint32_t nl_ranks_count(nl_ranks ranks)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < ranks.range_count; i++)
        count += (uint32_t)ranks.ranges[i].count;
    return count;
}

int32_t nl_ranks_at(nl_ranks ranks, uint32_t position)
{
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        if (position < (uint32_t)range->count)
            return range->first + (int32_t)position * range->stride;
        position -= (uint32_t)range->count;
    }
    return -1;
}

uint32_t nl_ranks_position(nl_ranks ranks, int32_t rank)
{
    uint32_t before = 0;
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        int32_t offset = rank - range->first;
        if (rank <= last_of(*range))
            return offset >= 0 && offset % range->stride == 0 ? before + (uint32_t)(offset / range->stride) : NL_NONE;
        before += (uint32_t)range->count;
    }
    return NL_NONE;
}

bool nl_ranks_has(nl_ranks ranks, int32_t rank)
{
    return nl_ranks_position(ranks, rank) != NL_NONE;
}

bool nl_ranks_equal(nl_ranks a, nl_ranks b)
{
    return a.range_count == b.range_count &&
           (!a.range_count || memcmp(a.ranges, b.ranges, a.range_count * sizeof *a.ranges) == 0);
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

static void extend_by_one(nl_ranges *ranges, nl_span *set, int32_t rank)
{
    nl_range next = {.first = rank, .count = 1, .stride = 1};
    if (set->count) {
        nl_range *last = &ranges->items[ranges->count - 1];
        int32_t gap = rank - last_of(*last);
        if (last->count == 1 || gap == last->stride) {
            *last = (nl_range){.first = last->first, .count = last->count + 1, .stride = gap};
            return;
        }
        if (last->count == 2 && last->stride > 1) { /* two ranks make no pattern: 0,5-7 and not 0-5:5,6-7 */
            next = (nl_range){.first = last_of(*last), .count = 2, .stride = gap};
            *last = (nl_range){.first = last->first, .count = 1, .stride = 1};
        }
    } else {
        set->first = ranges->count;
    }
    NL_APPEND(ranges, next);
    set->count = ranges->count - set->first;
}

void nl_ranks_extend(nl_ranges *ranges, nl_span *set, nl_range range)
{
    for (int32_t i = 0; i < range.count && !ranges->failed; i++) {
        extend_by_one(ranges, set, range.first + i * range.stride);
        nl_range *last = ranges->failed ? NULL : &ranges->items[ranges->count - 1];
        if (last && last->count > 1 && last->stride == range.stride) { /* the rest would only lengthen it */
            last->count += range.count - 1 - i;
            return;
        }
    }
}

nl_span nl_ranks_one(nl_ranges *ranges, int32_t rank)
{
    nl_span set = {0};
    extend_by_one(ranges, &set, rank);
    return set;
}

nl_span nl_ranks_from_list(nl_ranges *ranges, nl_indices *list)
{
    nl_span set = {0};
    nl_sort(list->items, list->count, sizeof *list->items, nl_compare_indices);
    NL_EACH (const uint32_t, rank, list->items, list->count)
        nl_ranks_extend(ranges, &set, (nl_range){.first = (int32_t)*rank, .count = 1, .stride = 1});
    ranges->failed |= list->failed;
    return set;
}

nl_span nl_ranks_copy(nl_ranges *ranges, nl_ranks ranks)
{
    return nl_ranks_union(ranges, ranks, (nl_ranks){0});
}

void nl_ranks_add_to(nl_ranges *ranges, nl_span *set, nl_ranks more)
{
    nl_ranges united = {0};
    nl_span all = nl_ranks_union(&united, nl_ranks_in(ranges, *set), more);
    *set = nl_ranks_copy(ranges, nl_ranks_in(&united, all));
    ranges->failed |= united.failed;
    free(united.items);
}

/* Walks up a set. `range` is what is left of the current range; at the end its first rank is above all ranks. */
typedef struct {
    nl_ranks later;
    nl_range range;
} cursor;

static void skip(cursor *at, int32_t count)
{
    at->range.count -= count;
    if (at->range.count > 0) {
        at->range.first += count * at->range.stride;
    } else if (at->later.range_count) {
        at->range = *at->later.ranges++;
        at->later.range_count--;
    } else {
        at->range = (nl_range){.first = INT32_MAX, .count = 0, .stride = 1};
    }
}

static cursor start_of(nl_ranks ranks)
{
    cursor at = {.later = ranks};
    skip(&at, 0);
    return at;
}

typedef enum { ONLY_A = 1, ONLY_B = 2, BOTH = 4 } side;

/* Takes the longest range of lowest ranks that lie on the same side, so that work goes by ranges where it can. */
static side take(cursor *a, cursor *b, nl_range *taken)
{
    if (a->range.first == b->range.first) {
        *taken = a->range;
        taken->count = a->range.stride == b->range.stride ? NL_MIN(a->range.count, b->range.count) : 1;
        skip(a, taken->count);
        skip(b, taken->count);
        return BOTH;
    }
    cursor *low = a->range.first < b->range.first ? a : b, *high = low == a ? b : a;
    *taken = low->range;
    taken->count = NL_MIN(taken->count, (high->range.first - 1 - taken->first) / taken->stride + 1);
    skip(low, taken->count);
    return low == a ? ONLY_A : ONLY_B;
}

static nl_span combine(nl_ranges *ranges, nl_ranks a, nl_ranks b, unsigned kept_sides)
{
    nl_span set = {0};
    for (cursor in_a = start_of(a), in_b = start_of(b); in_a.range.count || in_b.range.count;) {
        nl_range taken;
        if (take(&in_a, &in_b, &taken) & kept_sides)
            nl_ranks_extend(ranges, &set, taken);
    }
    return set;
}

nl_span nl_ranks_union(nl_ranges *ranges, nl_ranks a, nl_ranks b)
{
    return combine(ranges, a, b, ONLY_A | ONLY_B | BOTH);
}

nl_span nl_ranks_without(nl_ranges *ranges, nl_ranks all, nl_ranks some)
{
    return combine(ranges, all, some, ONLY_A);
}

int32_t nl_ranks_first_shared(nl_ranks a, nl_ranks b)
{
    for (cursor in_a = start_of(a), in_b = start_of(b); in_a.range.count && in_b.range.count;) {
        nl_range taken;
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

static bool scan_range(const char **text, nl_range *range)
{
    *range = (nl_range){.stride = 1};
    if (!scan_rank(text, &range->first))
        return false;
    int32_t last = range->first;
    if (!scan_after(text, '-', &last) || !scan_after(text, ':', &range->stride) || last < range->first ||
        !range->stride)
        return false;
    range->count = (last - range->first) / range->stride + 1;
    return true;
}

/* Adds a range that does not lie above *set, by building the set again. */
static void insert(nl_ranges *ranges, nl_span *set, nl_range range)
{
    nl_ranges joined = {0};
    nl_span all = nl_ranks_union(&joined, nl_ranks_in(ranges, *set), (nl_ranks){.ranges = &range, .range_count = 1});
    ranges->count = set->first;
    ranges->failed |= joined.failed;
    *set = nl_ranks_copy(ranges, nl_ranks_in(&joined, all));
    free(joined.items);
}

bool nl_ranks_parse(nl_ranges *ranges, const char *text, nl_span *set)
{
    *set = (nl_span){0};
    for (text += strspn(text, ", \t\r\n"); *text; text += strspn(text, ", \t\r\n")) {
        nl_range range;
        if (!scan_range(&text, &range))
            return false;
        if (!set->count || range.first > last_of(ranges->items[ranges->count - 1]))
            nl_ranks_extend(ranges, set, range);
        else
            insert(ranges, set, range);
    }
    return true;
}

void nl_ranks_format(nl_string *string, nl_ranks ranks)
{
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        if (range != ranks.ranges)
            nl_string_add_char(string, ',');
        nl_string_add_integer(string, (uint32_t)range->first);
        if (range->count == 1)
            continue;
        nl_string_add_char(string, range->count == 2 && range->stride > 1 ? ',' : '-');
        nl_string_add_integer(string, (uint32_t)last_of(*range));
        if (range->count > 2 && range->stride > 1)
            nl_string_format(string, ":%d", range->stride);
    }
}

static void describe_range(nl_string *string, nl_range range)
{
    if (range.count == 1)
        nl_string_format(string, "%d", range.first);
    else if (range.stride == 1)
        nl_string_format(string, "%d-%d", range.first, last_of(range));
    else
        nl_string_format(string, "%d to %d in steps of %d", range.first, last_of(range), range.stride);
}

void nl_ranks_describe(nl_string *string, nl_ranks ranks)
{
    enum { MOST_ITEMS = 6, MOST_SPELT_OUT = 4 };
    uint32_t left = nl_ranks_count(ranks), items = 0;
    nl_string_add(string, left == 1 ? "rank " : "ranks ");
    NL_EACH (const nl_range, range, ranks.ranges, ranks.range_count) {
        nl_range item = *range;
        item.count = range->stride > 1 && range->count <= MOST_SPELT_OUT ? 1 : range->count;
        for (int32_t told = 0; told < range->count && items < MOST_ITEMS; told += item.count, items++) {
            item.first = range->first + told * range->stride;
            left -= (uint32_t)item.count;
            nl_string_add(string, !items ? "" : left ? ", " : " and ");
            describe_range(string, item);
        }
    }
    if (left)
        nl_string_format(string, " and %u more", left);
}
