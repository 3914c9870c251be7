#include "recorder/capture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "recorder/last_error.h"
#include "recorder/metrics/builtin.h"
#include "recorder/metrics/cores.h"
#include "recorder/metrics/external.h"
#include "recorder/metrics/resident.h"
#include "recorder/registry.h"
#include "recorder/storage/store.h"
#include "recorder/thread.h"
#include "recorder/timeline.h"

/* The run's own facts have room beside the user's keys, so that neither takes the other's. */
enum { MOST_OF_A_KIND = 1024, MOST_METADATA = MOST_OF_A_KIND + 64 };

static nl_text_record *metadata[MOST_METADATA];

nestlog_status nl_capture_start(bool may_be_main)
{
    return nl_is_off() || nl_handler_start(may_be_main) ? NESTLOG_OK : NESTLOG_ERROR_MEMORY;
}

bool nl_capture_has_started(void)
{
    nl_lock();
    bool started = nl_process.started != 0;
    nl_unlock();
    return started;
}

nestlog_status nl_capture_timeline(uint64_t origin, uint64_t init_ns, const char *step)
{
    nl_registry_choose_step(step);
    nestlog_status status = nl_timeline_start(origin, init_ns);
    nl_handler_if_any();
    return status;
}

void nl_capture_close_files(void)
{
    nl_timeline_stop(nl_handler_if_any());
    nl_cores_stop();
}

static nestlog_status set_metadata(nl_metadata_kind kind, const char *subject, const char *detail)
{
    nl_text_record **slot = metadata;
    int others_of_kind = 0;
    for (; slot < metadata + MOST_METADATA && *slot; slot++) {
        if ((*slot)->id != (int32_t)kind)
            continue;
        if (strcmp((*slot)->texts, subject) == 0)
            break;
        others_of_kind++;
    }
    if (slot == metadata + MOST_METADATA || others_of_kind == MOST_OF_A_KIND)
        return nl_set_error(NESTLOG_ERROR_LIMIT, "cannot set \"%.200s\": there are too many metadata keys", subject);
    size_t start = strlen(subject) + 1, length = strlen(detail);
    size_t room = *slot ? (*slot)->bytes - sizeof **slot - start : 0;
    if (length + NL_TEXTS_IN_RECORD - 1 <= room) {
        memset((*slot)->texts + start, 0, room);
        memcpy((*slot)->texts + start, detail, length);
        return NESTLOG_OK;
    }
    nl_text_record *record =
        nl_store_texts(NL_TEXT_METADATA, (int32_t)kind, (const char *[NL_TEXTS_IN_RECORD]){subject, detail}, length);
    if (!record)
        return nl_set_error(NESTLOG_ERROR_MEMORY, "out of memory");
    if (*slot)
        (*slot)->type = NL_TEXT_REPLACED;
    *slot = record;
    return NESTLOG_OK;
}

nestlog_status nl_capture_metadata(nl_metadata_kind kind, const char *subject, const char *detail)
{
    if (nl_process.is_retired)
        return NESTLOG_OK;
    nl_lock_take(NL_METADATA_LOCK);
    nl_lock();
    nestlog_status status = set_metadata(kind, subject, detail);
    nl_unlock();
    nl_lock_release(NL_METADATA_LOCK);
    return status;
}

nestlog_status nestlog_set_metadata(const char *key, const char *value)
{
    if (!key || !*key || !value || strlen(key) > NL_MAX_NAME_BYTES || strlen(value) > NL_MAX_NAME_BYTES)
        return nl_set_error(NESTLOG_ERROR_ARGUMENT, "metadata needs a key and a value, each of at most 64 KiB");
    return nl_capture_metadata(NL_META_USER, key, value);
}

void nl_capture_metrics(char *names, nl_string *complaints)
{
    nl_builtin_choose(nl_handler_if_any(), names, complaints);
    nl_handler *own = nl_handler_if_any(); /* starts this thread's now, for the events that are already open */
    int64_t pair_ns = own ? nl_builtin_measure_pair(&own->builtin) : 0;
    char text[24];
    snprintf(text, sizeof text, "%lld", (long long)pair_ns);
    if (pair_ns)
        nl_capture_metadata(NL_META_PAIR_COST, text, "");
}

void nl_capture_catch_up(void)
{
    nl_handler *own = nl_handler_if_any();
    if (own) {
        nl_builtin_read(own);
        nl_external_read(own);
        nl_timeline_catch_up(own, nl_clock_read(&own->shared.clock));
    }
}

nl_recording nl_capture_now(void)
{
    nl_capture_catch_up();
    nl_recording recording = {.ns_per_tick = 1};
    nl_lock();
    if (nl_process.started) {
        const nl_shared *shared = &nl_process.shared;
        recording = (nl_recording){.now_ticks = nl_clock_read(&shared->clock),
                                   .reset_ticks = shared->reset_ticks,
                                   .ns_per_tick = nl_clock_ns_per_tick(&shared->clock),
                                   .generation = shared->generation,
                                   .started = nl_process.started,
                                   .core_use = nl_cores_read()};
        recording.memory_use = nl_resident_read(recording.now_ticks);
    }
    nl_store_list(&recording);
    nl_unlock();
    return recording;
}

nl_profile *nl_capture_from(nl_recording recording, nl_snapshot_options options, nl_error *error)
{
    nl_lock_take(NL_METADATA_LOCK);
    nl_profile *profile = nl_snapshot(&recording, options, error);
    nl_lock_release(NL_METADATA_LOCK);
    free(recording.blocks.items);
    return profile;
}
