/* The CSVs of what a report says about the run as a whole. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profile/path.h"
#include "profile/query.h"
#include "tables/metadata.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/sheet.h"
#include "viewers/wording/activities.h"
#include "viewers/wording/ending.h"
#include "viewers/wording/findings.h"
#include "viewers/wording/sources.h"
#include "viewers/wording/warnings.h"

/* Takes the text as one field, and empties it. */
static void take_field(nl_sheet *sheet, nl_string *text)
{
    nl_field_text(sheet, nl_string_text(text));
    sheet->line.failed |= text->failed;
    nl_string_cut(text, 0);
}

static void write_fact(FILE *file, nl_sheet *sheet, const char *kind, const char *name, const char *value,
                       nl_span ranks)
{
    nl_string text = {0};
    nl_field_text(sheet, kind);
    nl_field_text(sheet, name);
    nl_field_text(sheet, value);
    nl_ranks_format(&text, nl_ranks_of(sheet->view->profile, ranks));
    take_field(sheet, &text);
    nl_row_write(file, sheet);
    free(text.items);
}

/* A row for each line of the text, which it empties. */
static void write_lines(FILE *file, nl_sheet *sheet, const char *kind, nl_string *lines)
{
    for (char *rest = lines->count ? lines->items : NULL; rest && *rest;)
        write_fact(file, sheet, kind, "", strsep(&rest, "\n"), sheet->view->profile->about.ranks);
    sheet->line.failed |= lines->failed;
    nl_string_cut(lines, 0);
}

bool nl_write_facts_csv(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_sheet sheet = {.view = view};
    nl_string text = {0};
    fputs("kind,name,value,ranks\n", file);
    if (profile->about.started)
        nl_string_add_date(&text, profile->about.started);
    write_lines(file, &sheet, "started", &text);
    nl_string_add_integer(&text, (nl_u128)round(nl_profile_run_ns(profile)));
    write_lines(file, &sheet, "elapsed_ns", &text);
    if (!profile->about.ranks_unknown)
        nl_string_add_integer(&text, profile->about.rank_count);
    write_lines(file, &sheet, "ranks", &text);
    NL_EACH (const nl_metadata, entry, profile->metadata.items, profile->metadata.count)
        if (entry->kind < NL_FIRST_WARNING)
            write_fact(file, &sheet, nl_metadata_words[entry->kind], nl_text_of(profile, entry->subject),
                       nl_text_of(profile, entry->detail), entry->ranks);
    nl_add_ending(&text, profile);
    nl_warnings(&text, profile);
    nl_add_lack_of_names(&text, profile);
    write_lines(file, &sheet, "warning", &text);
    free(text.items);
    return nl_sheet_free(&sheet);
}

static void add_path(nl_string *path, const nl_profile *profile, uint32_t index)
{
    nl_indices chain = {0};
    for (; index != NL_NONE; index = profile->nodes.items[index].parent)
        NL_APPEND(&chain, index);
    for (uint32_t i = chain.count; i--;) {
        nl_path_add_name(path, profile, &profile->nodes.items[chain.items[i]]);
        nl_string_add(path, i ? "/" : "");
    }
    path->failed |= chain.failed;
    free(chain.items);
}

bool nl_write_findings_csv(FILE *file, const nl_view *view)
{
    nl_findings findings = nl_findings_make(view->profile);
    nl_sheet sheet = {.view = view};
    nl_string text = {0};
    fputs("path,time_ns,text\n", file);
    for (uint32_t i = 0; i < findings.list.count; i++) {
        const nl_finding *finding = &findings.list.items[i];
        add_path(&text, view->profile, finding->node == NL_NONE ? 0 : finding->node);
        sheet.path = nl_string_text(&text);
        nl_row_start(&sheet);
        nl_string_cut(&text, 0);
        nl_field_real(&sheet, round(finding->stake_ns));
        nl_add_finding(&text, NULL, view->profile, &findings, i);
        take_field(&sheet, &text);
        nl_row_write(file, &sheet);
    }
    free(text.items);
    bool are_whole = nl_findings_free(&findings);
    return nl_sheet_free(&sheet) && are_whole;
}

bool nl_write_activities_csv(FILE *file, const nl_view *view)
{
    nl_shares shares = nl_run_shares(view->profile);
    nl_sheet sheet = {.view = view};
    fputs("activity,time_ns,share,estimated\n", file);
    NL_EACH (const nl_share, share, shares.items, shares.count) {
        nl_field_text(&sheet, share->word);
        nl_field_real(&sheet, round(share->ns));
        nl_field_real(&sheet, nl_profile_share(view->profile, share->ns));
        nl_field_integer(&sheet, true, share->is_estimate);
        nl_row_write(file, &sheet);
    }
    return nl_sheet_free(&sheet);
}
