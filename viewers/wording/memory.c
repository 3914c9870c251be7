#include "viewers/wording/memory.h"

#include <math.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "viewers/wording/sentence.h"
#include "viewers/wording/units.h"

static bool has_several_ranks(const nl_profile *profile)
{
    return profile->about.rank_count > 1;
}

void nl_add_peak(nl_string *string, const nl_profile *profile)
{
    const nl_rank_memory *largest = &nl_host_of_largest_rank(profile)->largest;
    nl_add_amount(string, (double)largest->peak_bytes, "B");
    if (has_several_ranks(profile))
        nl_string_format(string, " on rank %d", largest->rank);
}

static void put_when(const nl_sentence *out, const char *words, uint64_t ns)
{
    if (ns)
        nl_put_time(out, words, (double)ns);
    nl_put(out, ns ? " into the run" : " before the recording started");
}

static void put_largest_rank(const nl_sentence *out, const nl_rank_memory *rank)
{
    if (has_several_ranks(out->profile))
        nl_put_rank(out, "The largest peak is that of ", rank->rank);
    nl_put_bytes(out, has_several_ranks(out->profile) ? ": " : "The peak is ", (double)rank->peak_bytes);
    nl_put(out, " resident, reached");
    put_when(out, " by ", rank->peak_ns);
    if (!isnan(nl_mean_peak_of_others(out->profile)))
        nl_put_bytes(out, ". The other ranks peak at a mean of ", nl_mean_peak_of_others(out->profile));
    nl_put(out, ".\n");
}

static void put_fullest_host(const nl_sentence *out, const nl_host_memory *host, const nl_rank_memory *largest)
{
    bool is_one_of_many = out->profile->host_memory.count > 1;
    nl_put(out, is_one_of_many ? "The host nearest to its memory is " : "On ");
    const char *name = nl_text_of(out->profile, host->name);
    nl_text_show(out->line, *name ? name : "an unnamed host", 60);
    nl_put(out, is_one_of_many ? ", where " : ", ");
    if (host->rank_count > 1)
        nl_string_format(out->line, "the peaks of %u ranks add up to ", host->rank_count);
    nl_put_bytes(out, host->rank_count > 1 ? "" : "one rank takes ", (double)host->sum_bytes);
    nl_put_percent(out, ", or ", nl_host_fullness(host));
    nl_put_bytes(out, " of the ", (double)host->largest.limit_bytes);
    nl_put(out, " that the job may use");
    if (host->largest.rank != largest->rank) {
        nl_string_format(out->line, ". Its largest is rank %d", host->largest.rank);
        nl_put_bytes(out, ", with ", (double)host->largest.peak_bytes);
        put_when(out, " by ", host->largest.peak_ns);
    }
    nl_put(out, ".\n");
}

static void put_heap(const nl_sentence *out, const nl_rank_memory *rank)
{
    if (has_several_ranks(out->profile))
        nl_string_format(out->line, "The heap of rank %d", rank->rank);
    nl_put(out, has_several_ranks(out->profile) ? "" : "The heap");
    nl_put_bytes(out, " held at most ", (double)rank->heap_bytes);
    nl_put(out, ",");
    put_when(out, " ", rank->heap_ns);
    double rest_bytes = (double)rank->peak_bytes - (double)rank->heap_bytes;
    if (rest_bytes < 0) {
        nl_put_bytes(out, ". That is ", -rest_bytes);
        nl_put(out, " more than was ever resident, since a page counts there only once it is written.\n");
        return;
    }
    nl_put_bytes(out, ". It does not explain ", rest_bytes);
    nl_put_percent(out, " (", rest_bytes / (double)rank->peak_bytes);
    nl_put(out, ") of the resident peak: code, static arrays, stacks, shared memory, and what the allocator keeps.\n");
}

void nl_add_memory(nl_string *lines, const nl_profile *profile)
{
    const nl_host_memory *host = nl_host_of_largest_rank(profile);
    if (!host)
        return;
    nl_sentence out = {.line = lines, .profile = profile};
    put_largest_rank(&out, &host->largest);
    if (!isnan(nl_host_fullness(nl_fullest_host(profile))))
        put_fullest_host(&out, nl_fullest_host(profile), &host->largest);
    if (host->largest.heap_bytes)
        put_heap(&out, &host->largest);
    else if (host->largest.exact_from_bytes)
        nl_put(&out, "Its heap was too small for a sample.\n");
    else
        nl_put(&out, "Its heap was not sampled. nestlog run --memory finds the code that holds it.\n");
}

void nl_add_holders_title(nl_string *string, const nl_profile *profile, const nl_holders *holders)
{
    nl_string_add(string, "Who holds the heap");
    if (has_several_ranks(profile) && holders->rank >= 0)
        nl_string_format(string, " of rank %d", holders->rank);
    else if (has_several_ranks(profile))
        nl_string_add(string, ", summed over ranks");
    if (!nl_profile_is_whole_run(profile)) {
        nl_string_add(string, ", within ");
        nl_path_describe(string, profile, 0);
    }
}

void nl_add_holders_key(nl_string *string, const nl_holders *holders)
{
    nl_string_add(string, "A row sums all paths that end in one name, and shows the largest. Growth is what it gained "
                          "step by step since the first quarter of the run.");
    if (holders->period_bytes == 0)
        return;
    nl_string_add(string, " Blocks of ");
    nl_add_amount(string, holders->period_bytes, "B");
    nl_string_add(string, " or more are exact, and smaller ones are estimated.");
}
