/* For libFuzzer. Whatever a reader accepts must pass through every viewer, merge and comparison, and must come back
 * the same from its own XML. */
#include <stdlib.h>
#include <string.h>

#include "analysis/gate.h"
#include "analysis/scaling.h"
#include "readers/read.h"
#include "transform/merge.h"
#include "transform/one_rank.h"
#include "transform/prune.h"
#include "transform/renumber.h"
#include "viewers/formats/formats.h"
#include "viewers/outputs/viewers.h"
#include "viewers/terminal/text.h"

enum { MOST_RANKS_TO_RENUMBER = 1000 }; /* it takes time for each */

static void require(bool condition)
{
    if (!condition)
        abort();
}

static nl_profile *read_bytes(const void *bytes, size_t size)
{
    FILE *file = fmemopen((void *)bytes, size, "r");
    nl_error error = {0};
    nl_profile *profile = nl_read_stream(file, "input", (nl_read_options){0}, &error);
    fclose(file);
    require(!profile == (error.status != NESTLOG_OK));
    return profile;
}

static char *written(nl_write *write, nl_view view)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    require(write(file, &view));
    fclose(file);
    return text;
}

static void view_all(const nl_profile *profile)
{
    nl_write *const viewers[] = {nl_write_text,      nl_write_folded,     nl_write_csv,    nl_write_ranks_csv,
                                 nl_write_petsc_xml, nl_write_dot,        nl_write_flat,   nl_write_findings,
                                 nl_write_callers,   nl_write_speedscope, nl_write_hatchet};
    for (size_t i = 0; i < NL_COUNT(viewers); i++)
        free(written(viewers[i], (nl_view){profile, .callee = "solve", .is_decorated = true}));
}

static nl_study study_of(const nl_profile *old, const nl_profile *new)
{
    nl_study study = {0};
    for (int side = 0; side < NL_SIDES; side++) {
        nl_profile *copy = nl_prune(side == NL_OLD ? old : new, (nl_selection){0});
        nl_study_run run = {.name = "run", .profile = copy, .group_key = (uint64_t)side, .hiding = nl_hiding_of(copy)};
        require(nl_study_add(&study, run));
    }
    return study;
}

static void compare(const nl_profile *old, const nl_profile *new)
{
    nl_study study = study_of(old, new);
    nl_comparison comparison;
    require(nl_study_align(&study) && nl_compare(&comparison, &study, NULL, (nl_gate){.percent = 10}));
    require(nl_judge(&comparison));
    nl_write *const viewers[] = {nl_write_diff_text, nl_write_diff_folded, nl_write_diff_csv, nl_write_diff_markdown};
    for (size_t i = 0; i < NL_COUNT(viewers); i++)
        free(written(viewers[i], (nl_view){study.shape, .comparison = &comparison}));
    nl_comparison_free(&comparison);
    nl_study_free(&study);
}

static void scale(const nl_profile *a, const nl_profile *b)
{
    nl_study study = study_of(a, b);
    nl_scaling scaling;
    require(nl_scaling_make(&scaling, &study, false));
    free(written(nl_write_scaling_text, (nl_view){study.shape, .scaling = &scaling}));
    free(written(nl_write_scaling_csv, (nl_view){study.shape, .scaling = &scaling}));
    nl_scaling_free(&scaling);
    nl_study_free(&study);
}

/* Takes `derived`. */
static void view_derived(const nl_profile *profile, nl_profile *derived)
{
    require(derived);
    view_all(derived);
    compare(profile, derived);
    scale(profile, derived);
    nestlog_profile_free(derived);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    nl_profile *profile = size ? read_bytes(bytes, size) : NULL;
    if (!profile)
        return 0;
    view_all(profile);
    char *first = written(nl_write_xml, (nl_view){profile});
    nl_profile *copy = read_bytes(first, strlen(first));
    require(copy);
    char *second = written(nl_write_xml, (nl_view){copy});
    require(strcmp(first, second) == 0);

    int32_t kept = nl_ranks_at(nl_ranks_of(profile, profile->about.detail_ranks), 0);
    if (kept >= 0)
        view_derived(profile, nl_one_rank(profile, kept));
    if (profile->about.rank_count <= MOST_RANKS_TO_RENUMBER) {
        nl_profile *a = read_bytes(bytes, size), *b = read_bytes(bytes, size);
        require(nl_renumber(a, 0) && nl_renumber(b, (int32_t)a->about.rank_count));
        view_derived(profile, nl_merge(a, b));
    }
    free(first);
    free(second);
    nestlog_profile_free(copy);
    nestlog_profile_free(profile);
    return 0;
}
