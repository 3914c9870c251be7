#include "viewers/wording/sentence.h"

#include <ctype.h>

#include "base/text.h"
#include "profile/path.h"
#include "profile/query.h"
#include "profile/short_name.h"
#include "tables/metadata.h"
#include "viewers/wording/units.h"

void nl_put(const nl_sentence *out, const char *words)
{
    nl_string_add(out->line, words);
}

static void mention(const nl_sentence *out, uint32_t start, uint32_t node)
{
    if (out->mentions)
        NL_APPEND(out->mentions,
                  ((nl_mention){.bytes = {.first = start, .count = out->line->count - start}, .node = node}));
}

void nl_put_path(const nl_sentence *out, const char *words, uint32_t node)
{
    nl_put(out, words);
    uint32_t start = out->line->count;
    nl_path_describe(out->line, out->profile, node);
    mention(out, start, node);
}

void nl_put_name(const nl_sentence *out, const char *words, uint32_t name)
{
    nl_put(out, words);
    nl_name_show(out->line, out->profile, nl_text_of(out->profile, out->profile->names.items[name].text), 60);
}

void nl_put_name_of(const nl_sentence *out, const char *words, uint32_t node)
{
    nl_put(out, words);
    uint32_t start = out->line->count;
    nl_put_name(out, "", out->profile->nodes.items[node].name);
    mention(out, start, node);
}

void nl_put_view(const nl_sentence *out, const char *words, const char *title)
{
    if (out->mentions)
        nl_string_format(out->line, "%sthe %s tab", words, title);
    else
        nl_string_format(out->line, "%sshow --%c%s", words, tolower(*title), title + 1);
}

void nl_put_time(const nl_sentence *out, const char *words, double ns)
{
    nl_put(out, words);
    nl_add_time(out->line, ns);
}

void nl_put_count(const nl_sentence *out, const char *words, double count)
{
    nl_put(out, words);
    nl_add_count(out->line, count);
}

void nl_put_percent(const nl_sentence *out, const char *words, double fraction)
{
    nl_put(out, words);
    nl_add_percent(out->line, fraction);
}

void nl_put_bytes(const nl_sentence *out, const char *words, double bytes)
{
    nl_put(out, words);
    nl_add_amount(out->line, bytes, "B");
}

void nl_put_cost(const nl_sentence *out, const char *words, double ns)
{
    nl_put_time(out, words, ns);
    nl_put_percent(out, " (", nl_profile_share(out->profile, ns));
    nl_put(out, " of ");
    if (nl_profile_is_whole_run(out->profile))
        nl_put(out, "the run");
    else
        nl_path_describe(out->line, out->profile, 0);
    nl_put(out, ")");
}

void nl_put_rank(const nl_sentence *out, const char *words, int32_t rank)
{
    const nl_metadata *host = nl_metadata_find(out->profile, NL_META_HOST, rank);
    nl_string_format(out->line, "%srank %d", words, rank);
    if (!host)
        return;
    nl_put(out, " on ");
    nl_text_show(out->line, nl_text_of(out->profile, host->subject), 64);
}

bool nl_is_outside_events(const nl_profile *profile, uint32_t node)
{
    const nl_node *root = profile->nodes.items;
    return !node && nl_profile_is_whole_run(profile) &&
           root->over_ranks[NL_SELF].sum > root->over_ranks[NL_OUTSIDE_MPI].sum / 2;
}

void nl_put_place(const nl_sentence *out, const char *words, uint32_t node)
{
    nl_put(out, words);
    if (nl_is_outside_events(out->profile, node))
        nl_put(out, " outside all events");
    else if (!node && nl_profile_is_whole_run(out->profile))
        nl_put(out, " over many paths");
    else
        nl_put_path(out, " in ", node);
}
