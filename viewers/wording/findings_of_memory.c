/* The findings on memory. */
#include <math.h>

#include "analysis/memory.h"
#include "analysis/steps.h"
#include "base/text.h"
#include "profile/query.h"
#include "viewers/wording/sentence.h"

/* Of the loop that takes longest, or 0. */
static double step_ns(const nl_profile *profile)
{
    double longest_ns = 0, mean_ns = 0;
    NL_EACH (const nl_node, node, profile->nodes.items, profile->nodes.count) {
        if (!node->steps.count)
            continue;
        nl_step_series series = nl_step_series_of(profile, node);
        double own_ns = nl_step_mean_ns(&series, NULL, (nl_span){.count = series.bin_count});
        if (own_ns * (double)series.steps->count > fmax(longest_ns, nl_profile_run_ns(profile) / 2)) {
            longest_ns = own_ns * (double)series.steps->count;
            mean_ns = own_ns;
        }
    }
    return mean_ns;
}

static void put_holder(const nl_sentence *out, const char *words)
{
    const nl_finding *finding = out->finding;
    if (finding->memory.paths > 1) {
        nl_put_name_of(out, words, finding->node);
        nl_put_path(out, " (most on the path ", finding->node);
        nl_put(out, ")");
    } else {
        nl_put_path(out, words, finding->node);
    }
}

static void put_lack_of_holder(const nl_sentence *out)
{
    if (!nl_profile_has_heap(out->profile))
        nl_put(out, ". Run it again with --memory, or NESTLOG_MEMORY=on, to see which code holds it");
    else
        nl_put_view(out, ". No one holder of the heap explains it; see ", "Memory");
}

static void put_resident_growth(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    double per_ns = (finding->memory.to_bytes - finding->memory.from_bytes) / finding->memory.ns;
    nl_put_bytes(out, ": from ", finding->memory.from_bytes);
    nl_put_bytes(out, " to ", finding->memory.to_bytes);
    nl_put_time(out, " resident in ", finding->memory.ns);
    nl_put_bytes(out, ", which is ", per_ns * 1e9);
    nl_put(out, "/s");
    if (step_ns(out->profile) > 0) {
        nl_put_bytes(out, ", or ", per_ns * step_ns(out->profile));
        nl_put(out, " a step");
    }
}

void nl_word_growth(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put(out, "Memory keeps growing");
    if (finding->rank >= 0)
        nl_put_rank(out, " on ", finding->rank);
    if (finding->memory.ns > 0)
        put_resident_growth(out);
    if (!finding->memory.paths) {
        put_lack_of_holder(out);
        return;
    }
    put_holder(out, ". It grows most in ");
    nl_put_bytes(out, ", which gained ", finding->memory.held_bytes);
    nl_put(out, " since the first quarter of the run");
}

void nl_word_large_rank(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_rank(out, "One rank needs far more memory: ", finding->rank);
    nl_put_bytes(out, " peaks at ", (double)finding->memory.host->largest.peak_bytes);
    nl_put_bytes(out, ", and the others at a mean of ", nl_mean_peak_of_others(out->profile));
    if (!finding->memory.paths) {
        put_lack_of_holder(out);
        return;
    }
    put_holder(out, ". At its peak, ");
    nl_put_bytes(out, " holds ", finding->memory.held_bytes);
    nl_put(out, " more than on the others");
}

void nl_word_full_host(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    const nl_host_memory *host = finding->memory.host;
    nl_put(out, "A host is nearly out of memory: the peaks of the ranks on ");
    nl_text_show(out->line, nl_text_of(out->profile, host->name), 60);
    nl_put_bytes(out, " add up to ", (double)host->sum_bytes);
    nl_put_bytes(out, ", and the job may use ", (double)host->largest.limit_bytes);
    if (!finding->memory.paths) {
        put_lack_of_holder(out);
        return;
    }
    nl_string_format(out->line, ". The largest is rank %d", finding->rank);
    put_holder(out, ", above all by ");
    nl_put_bytes(out, ", which holds ", finding->memory.held_bytes);
}
