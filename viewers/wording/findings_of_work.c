/* The findings that say what kind of work takes the time. */
#include <string.h>

#include "base/text.h"
#include "profile/query.h"
#include "rawdata/heap.h"
#include "tables/amounts.h"
#include "viewers/wording/sentence.h"
#include "viewers/wording/work.h"

static const struct {
    const char *subject, *advice;
} words[NL_WORKS] = {
    [NL_FORMATTING] = {.advice = "Write binary, or less often"},
    [NL_WRITING] = {.advice = "Write less, less often, or in larger blocks"},
    [NL_PARSING] = {.advice = "Convert the input to a binary form once, and read that"},
    [NL_READING] = {.advice = "Read less, or in larger blocks"},
    [NL_HANDLING_FILES] = {.advice = "Use fewer files, or use them less often"},
    [NL_ALLOCATING] = {"Allocating memory takes ", "Keep buffers and reuse them, or try another allocator"},
    [NL_COPYING] = {"Copying and clearing memory takes ", "Work in place, or pass large objects by reference"},
    [NL_MATHS] = {"The maths library takes ",
                  "Keep results that are used again, or let the compiler vectorise these calls"},
    [NL_LINEAR_ALGEBRA] = {"BLAS and LAPACK take ", "Make sure that this is a build that is tuned for the processor"},
    [NL_FOURIER] = {"FFTW takes ", "Sizes with small prime factors are fastest"},
};

void nl_put_main_work(const nl_sentence *out, uint32_t node)
{
    nl_work work = nl_main_work_below(out->code, node);
    if (work)
        nl_string_format(out->line, ", mostly %s", nl_work_phrases[work]);
}

void nl_word_io(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    static const char *const subjects[NL_TASKS] = {
        [NL_OUTPUT] = "Output takes ", [NL_INPUT] = "Input takes ", [NL_TEXT_IN_MEMORY] = "Formatting text takes "};
    nl_put_cost(out, subjects[finding->work.task], finding->stake_ns);
    nl_put_path(out, finding->work.is_all ? " in " : ", above all in ", finding->node);
    if (finding->work.task == NL_TEXT_IN_MEMORY) {
        nl_put(out, ". Keep numbers as numbers; or if the text is for output, write binary or less often");
        return;
    }
    nl_put_main_work(out, finding->node);
    nl_string_format(out->line, ". %s", words[finding->work.kind].advice);
}

static void put_allocated(const nl_sentence *out, uint32_t node)
{
    const nl_profile *profile = out->profile;
    double bytes = nl_node_metric_named(profile, &profile->nodes.items[node], nl_heap_paths[NL_HEAP_ALLOCATED]);
    if (bytes > 0)
        nl_put_bytes(out, profile->about.rank_count > 1 ? ". A rank allocates about " : ". It allocates about ",
                     bytes / profile->about.rank_count);
    nl_put(out, bytes > 0 && node ? " there" : "");
}

void nl_word_library_work(const nl_sentence *out)
{
    const nl_finding *finding = out->finding;
    nl_put_cost(out, words[finding->work.kind].subject, finding->stake_ns);
    if (finding->node)
        nl_put_path(out, ", above all in ", finding->node);
    if (finding->others[0] != NL_NONE) {
        const nl_node *call = &out->profile->nodes.items[finding->others[0]];
        nl_put_name(out, finding->node ? ", which calls " : ", above all in ", call->name);
        if (finding->work.kind == NL_LINEAR_ALGEBRA) {
            nl_put(out, " of ");
            nl_text_show(out->line, nl_node_category(out->profile, call), 100);
        }
    }
    if (finding->work.kind == NL_ALLOCATING)
        put_allocated(out, finding->node);
    nl_string_format(out->line, ". %s", words[finding->work.kind].advice);
}

void nl_word_self_times(const nl_sentence *out)
{
    const nl_profile *profile = out->profile;
    const uint32_t nodes[] = {out->finding->node, out->finding->others[0], out->finding->others[1]};
    for (size_t i = 0; i < NL_COUNT(nodes) && nodes[i] != NL_NONE; i++) {
        nl_self_time self = out->finding->self_times[i];
        nl_put(out, i ? "; " : "Most self time: ");
        if (self.paths > 1)
            nl_put_name_of(out, "", nodes[i]);
        else
            nl_put_path(out, "", nodes[i]);
        nl_put_time(out, nodes[i] || !nl_profile_is_whole_run(profile) ? ", " : " (outside all events), ", self.ns);
        nl_put_percent(out, " (", nl_profile_share(profile, self.ns));
        const char *label = nl_work_label(out->code, nodes[i]);
        nl_string_format(out->line, "%s%s)", *label ? ", " : "", label);
    }
}
