#include "recorder/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/lookup.h"
#include "base/text.h"
#include "profile/classify.h"
#include "recorder/last_error.h"
#include "recorder/no_match.h"
#include "recorder/process.h"
#include "recorder/storage/store.h"

typedef struct {
    NL_ARRAY(const nl_text_record *) records; /* in the order of their ids */
    nl_lookup lookup;
    _Atomic uint32_t count; /* of records, for readers without the lock */
    uint32_t limit;
} registry;

static registry events = {.limit = NL_MAX_NAMES}, stages = {.limit = NL_MAX_NAMES};
static registry metrics = {.limit = NL_MAX_METRICS};

static char step_name[4096];
static nl_match_state step_match;

typedef struct {
    char *pattern;
    nl_match_state match;
} exclusion;

static NL_ARRAY(exclusion) exclusions;

static uint64_t hash_of(const char *name)
{
    return nl_hash_bytes(NL_HASH_START, name, strlen(name));
}

static const nl_text_record **find(registry *names, nl_text_type type, const char *name)
{
    for (nl_search search = nl_lookup_start(&names->lookup, hash_of(name)); nl_lookup_next(&names->lookup, &search);)
        if (search.item < names->records.count && names->records.items[search.item]->type == type &&
            strcmp(names->records.items[search.item]->texts, name) == 0)
            return &names->records.items[search.item];
    return NULL;
}

/* Returns `id`, or 0. */
static int32_t add(registry *names, nl_text_type type, int32_t id, const char *const texts[NL_TEXTS_IN_RECORD])
{
    if (names->records.count == names->limit) {
        nl_set_error(NESTLOG_ERROR_LIMIT, "cannot register \"%.200s\": the limit is %u names", texts[0], names->limit);
        return 0;
    }
    names->records.failed = false; /* memory may have come free since */
    const nl_text_record *record = NULL;
    if (!NL_RESERVE(&names->records, 1) || !nl_lookup_add(&names->lookup, hash_of(texts[0]), names->records.count) ||
        !(record = nl_store_texts(type, id, texts, 0))) {
        nl_set_error(NESTLOG_ERROR_MEMORY, "cannot register \"%.200s\": out of memory", texts[0]);
        return 0;
    }
    names->records.items[names->records.count] = record;
    names->count = ++names->records.count;
    return id;
}

/* Stores more about a name that has its id. */
static bool replace(const nl_text_record **record, const char *const texts[NL_TEXTS_IN_RECORD])
{
    const nl_text_record *fuller = nl_store_texts((nl_text_type)(*record)->type, (*record)->id, texts, 0);
    if (fuller)
        *record = fuller;
    return fuller;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

bool nl_registry_start(void)
{
    static const char *const root[NL_TEXTS_IN_RECORD] = {NL_ROOT_NAME};
    static const char *const flops[NL_TEXTS_IN_RECORD] = {"flops", "flop", "Flops", "Floating-point operations"};
    return (stages.count || add(&stages, NL_TEXT_NAME, NL_ROOT_ID, root)) &&
           (metrics.count || add(&metrics, NL_TEXT_METRIC, NL_FLOPS, flops));
}

static bool fits(const char *text, size_t length, const char *what)
{
    if (text && strnlen(text, NL_MIN(length, NL_MAX_NAME_BYTES + 1)) > NL_MAX_NAME_BYTES)
        return !nl_set_error(NESTLOG_ERROR_ARGUMENT, "the %s \"%.40s...\" is longer than 64 KiB", what, text);
    return true;
}

static bool is_name(const char *name, size_t length)
{
    if (name && length && *name)
        return fits(name, length, "name");
    nl_set_error(NESTLOG_ERROR_ARGUMENT, "a name must not be empty");
    return false;
}

/* Needs the lock. */
static void consider_as_step(nestlog_id id, const char *name)
{
    bool is_step = nl_process.shared.step_id ? strcmp(name, step_name) == 0 : strcasecmp(name, step_name) == 0;
    if (!is_step || !id || id == NL_ROOT_ID)
        return;
    nl_process.shared.step_id = id;
    nl_process_publish();
}

void nl_registry_choose_step(const char *name)
{
    nl_lock();
    snprintf(step_name, sizeof step_name, "%s", name);
    nl_process.shared.step_id = 0;
    nl_process_publish();
    const registry *both[] = {&stages, &events};
    for (size_t i = 0; i < NL_COUNT(both); i++)
        for (uint32_t j = 0; j < both[i]->records.count; j++)
            consider_as_step(both[i]->records.items[j]->id, both[i]->records.items[j]->texts);
    nl_unlock();
}

void nl_registry_note_step(void)
{
    nl_lock();
    nl_note_match(&step_match);
    nl_unlock();
}

/* Needs the lock. */
static bool add_exclusion(const char *pattern)
{
    NL_EACH (const exclusion, known, exclusions.items, exclusions.count)
        if (strcmp(known->pattern, pattern) == 0)
            return true;
    char *copy = NL_RESERVE(&exclusions, 1) ? strdup(pattern) : NULL;
    if (copy)
        exclusions.items[exclusions.count++] = (exclusion){.pattern = copy};
    return copy;
}

bool nl_registry_exclude(const char *patterns)
{
    char list[4096], *rest = list;
    if (!patterns || !*patterns || snprintf(list, sizeof list, "%s", patterns) >= (int)sizeof list)
        return true;
    bool has_all = true;
    nl_lock();
    for (const char *pattern; (pattern = nl_text_next_item(&rest));)
        has_all &= add_exclusion(pattern);
    nl_unlock();
    return has_all;
}

bool nl_registry_expect_matches(bool of_step_too)
{
    nl_lock();
    bool done = !of_step_too || nl_warn_until_matched(&step_match, NL_SET_STEP, step_name);
    NL_EACH (exclusion, each, exclusions.items, exclusions.count)
        done &= nl_warn_until_matched(&each->match, NL_SET_EXCLUDE, each->pattern);
    nl_unlock();
    return done;
}

/* Notes the match of every pattern, and not only of the first. */
static bool is_excluded(const char *name)
{
    bool matches_any = false;
    NL_EACH (exclusion, each, exclusions.items, exclusions.count) {
        const char *pattern = each->pattern;
        if (strpbrk(pattern, "*?") ? nl_text_matches(name, pattern) : strcasecmp(name, pattern) == 0) {
            nl_note_match(&each->match);
            matches_any = true;
        }
    }
    return matches_any;
}

static nestlog_id register_name(nestlog_kind kind, const char *name, const char *category)
{
    const char *const texts[NL_TEXTS_IN_RECORD] = {name, category};
    registry *names = kind == NESTLOG_STAGE ? &stages : &events;
    const nl_text_record **record = find(names, NL_TEXT_NAME, name);
    if (!record && is_excluded(name))
        return kind == NESTLOG_STAGE ? NL_EXCLUDED_STAGE : NL_EXCLUDED_EVENT;
    if (!record) {
        int32_t number = (int32_t)names->count;
        nestlog_id id = add(names, NL_TEXT_NAME, kind == NESTLOG_STAGE ? -(number + 2) : number + 1, texts);
        consider_as_step(id, name);
        return id;
    }
    if (category && *category && !*after((*record)->texts) && !replace(record, texts))
        return 0;
    return (*record)->id;
}

nestlog_id nl_register_address(const char *text)
{
    const nl_text_record **record = find(&events, NL_TEXT_ADDRESS, text);
    return record ? (*record)->id
                  : add(&events, NL_TEXT_ADDRESS, (int32_t)events.count + 1, (const char *[NL_TEXTS_IN_RECORD]){text});
}

nestlog_id nestlog_register(nestlog_kind kind, const char *name, size_t length, const char *category)
{
    if (kind != NESTLOG_EVENT && kind != NESTLOG_STAGE) {
        nl_set_error(NESTLOG_ERROR_ARGUMENT, "the kind must be NESTLOG_EVENT or NESTLOG_STAGE");
        return 0;
    }
    if (!is_name(name, length) || !fits(category, SIZE_MAX, "category"))
        return 0;
    if (nl_process.is_retired) /* the store may be the parent's */
        return kind == NESTLOG_STAGE ? NL_ROOT_ID : 1;
    char *ended = NULL;
    if (strnlen(name, length) == length && !(name = ended = strndup(name, length))) {
        nl_set_error(NESTLOG_ERROR_MEMORY, "out of memory");
        return 0;
    }
    nl_lock();
    nestlog_id id = nl_registry_start() ? register_name(kind, name, category) : 0;
    nl_unlock();
    free(ended);
    return id;
}

nestlog_id nestlog_event(const char *name)
{
    return nestlog_register(NESTLOG_EVENT, name, NL_MAX_NAME_BYTES + 1, NULL);
}

nestlog_id nestlog_stage(const char *name)
{
    return nestlog_register(NESTLOG_STAGE, name, NL_MAX_NAME_BYTES + 1, NULL);
}

static nestlog_metric find_or_add_metric(const char *path, const char *unit, bool is_gauge)
{
    const nl_text_record **record = find(&metrics, NL_TEXT_METRIC, path);
    if (!record) {
        int32_t number = (int32_t)metrics.count + 1;
        return add(&metrics, NL_TEXT_METRIC, is_gauge ? -number : number,
                   (const char *[NL_TEXTS_IN_RECORD]){path, unit});
    }
    const char *its_unit = after((*record)->texts);
    if (((*record)->id < 0) == is_gauge && (!unit || strcmp(unit, its_unit) == 0))
        return (*record)->id;
    nl_set_error(NESTLOG_ERROR_ARGUMENT, "\"%.200s\" is already a %s with the unit \"%.200s\"", path,
                 (*record)->id < 0 ? "gauge" : "counter", its_unit);
    return 0;
}

static nestlog_metric register_metric(const char *path, const char *unit, bool is_gauge)
{
    if (!is_name(path, SIZE_MAX) || !fits(unit, SIZE_MAX, "unit"))
        return 0;
    if (nl_process.is_retired)
        return NL_FLOPS;
    nl_lock();
    nestlog_metric metric = nl_registry_start() ? find_or_add_metric(path, unit, is_gauge) : 0;
    nl_unlock();
    return metric;
}

nestlog_metric nestlog_counter(const char *path, const char *unit)
{
    return register_metric(path, unit, false);
}

nestlog_metric nestlog_gauge(const char *path, const char *unit)
{
    return register_metric(path, unit, true);
}

nestlog_status nestlog_describe(nestlog_metric metric, const char *label, const char *description)
{
    if (nl_process.is_retired)
        return NESTLOG_OK;
    if (!nl_metric_is_known(metric))
        return nl_set_error(NESTLOG_ERROR_ARGUMENT, "%d is not a metric", metric);
    if (!fits(label, SIZE_MAX, "label") || !fits(description, SIZE_MAX, "description"))
        return NESTLOG_ERROR_ARGUMENT;
    nl_lock();
    const nl_text_record **record = &metrics.records.items[abs(metric) - 1];
    const char *path = (*record)->texts, *unit = after(path), *old_label = after(unit);
    bool is_news = !*old_label && !*after(old_label) && ((label && *label) || (description && *description));
    bool stored = !is_news || replace(record, (const char *[]){path, unit, label, description});
    nl_unlock();
    return stored ? NESTLOG_OK : nl_set_error(NESTLOG_ERROR_MEMORY, "out of memory");
}

bool nl_id_is_known(nestlog_id id)
{
    return id > 0 ? (uint32_t)id <= events.count : id < -1 && (uint32_t)(-(id + 2)) < stages.count;
}

bool nl_metric_is_known(nestlog_metric metric)
{
    if (metric == 0 || llabs(metric) > metrics.count)
        return false;
    nl_lock();
    bool has_that_sign = metrics.records.items[abs(metric) - 1]->id == metric;
    nl_unlock();
    return has_that_sign;
}

static const char *text_at(const registry *names, int32_t position)
{
    nl_lock();
    const char *text = names->records.items[position]->texts;
    nl_unlock();
    return text;
}

const char *nl_id_name(nestlog_id id)
{
    return id > 0 ? text_at(&events, id - 1) : text_at(&stages, -(id + 2));
}

nl_meaning nl_id_meaning(nestlog_id id)
{
    const char *name = nl_id_name(id);
    return nl_classify(NL_EVENT, name, after(name));
}

const char *nl_metric_path(nestlog_metric metric)
{
    return text_at(&metrics, abs(metric) - 1);
}
