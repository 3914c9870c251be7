#include "profile/facts.h"

#include <stdlib.h>
#include <string.h>

void nl_facts_add(nl_profile *profile, nl_fact_kind kind, const char *subject, const char *detail, uint64_t count,
                  nl_span ranks)
{
    nl_fact fact = {.kind = kind, .count = count, .ranks = ranks};
    fact.subject = nl_profile_add_text(profile, subject);
    fact.detail = nl_profile_add_text(profile, detail);
    NL_APPEND(&profile->facts, fact);
}

void nl_facts_copy(nl_profile *profile, const nl_profile *from)
{
    NL_EACH (const nl_fact, fact, from->facts.items, from->facts.count) {
        nl_fact copy = *fact;
        copy.subject = nl_profile_add_text(profile, nl_text_of(from, fact->subject));
        copy.detail = nl_profile_add_text(profile, nl_text_of(from, fact->detail));
        copy.ranks = nl_ranks_copy(&profile->ranges, nl_ranks_of(from, fact->ranks));
        NL_APPEND(&profile->facts, copy);
    }
}

/* The cap applies to each group. */
static int compare_groups(const nl_profile *profile, const nl_fact *a, const nl_fact *b)
{
    if (a->kind != b->kind || (a->kind != NL_FACT_METADATA && a->kind != NL_FACT_HOST))
        return NL_COMPARE(a->kind, b->kind);
    return strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
}

static int compare_facts(const void *left, const void *right, void *profile)
{
    const nl_fact *a = left, *b = right;
    int order = compare_groups(profile, a, b);
    if (!order)
        order = a->is_rest - b->is_rest;
    if (!order)
        order = strcmp(nl_text_of(profile, a->subject), nl_text_of(profile, b->subject));
    return order ? order : strcmp(nl_text_of(profile, a->detail), nl_text_of(profile, b->detail));
}

static void join(nl_profile *profile, nl_fact *into, const nl_fact *from)
{
    nl_ranges scratch = {0};
    nl_span both = nl_ranks_union(&scratch, nl_ranks_of(profile, into->ranks), nl_ranks_of(profile, from->ranks));
    into->ranks = nl_ranks_copy(&profile->ranges, nl_ranks_in(&scratch, both));
    into->count += from->count;
    profile->ranges.failed |= scratch.failed;
    free(scratch.items);
}

void nl_facts_tidy(nl_profile *profile)
{
    if (!profile->facts.count)
        return;
    nl_fact *facts = profile->facts.items;
    qsort_r(facts, profile->facts.count, sizeof *facts, compare_facts, profile);
    uint32_t kept = 1, in_group = 1;
    for (uint32_t i = 1; i < profile->facts.count; i++) {
        nl_fact fact = facts[i], *last = &facts[kept - 1];
        bool same_group = compare_groups(profile, last, &fact) == 0;
        if (same_group && (last->is_rest || compare_facts(last, &fact, profile) == 0)) {
            join(profile, last, &fact);
            continue;
        }
        in_group = same_group ? in_group + 1 : 1;
        if (in_group > NL_MAX_DISTINCT_FACTS) {
            fact.is_rest = true;
            fact.subject = fact.kind == NL_FACT_METADATA ? fact.subject : 0;
            fact.detail = 0;
        }
        facts[kept++] = fact;
    }
    profile->facts.count = kept;
}
