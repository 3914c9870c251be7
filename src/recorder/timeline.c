#include "recorder/timeline.h"

#include <errno.h>

#include "rawdata/series.h"
#include "recorder/metrics/kernel_counts.h"
#include "recorder/metrics/resident.h"
#include "recorder/storage/store.h"

enum { SAMPLES_PER_MEMORY_READ = 8 };

/* Only the main thread touches this. */
static struct {
    nl_kernel_reader reader;
    uint64_t due_ns;
} memory;

static _Atomic bool reads_memory;

static uint64_t system_or_users_ns(const nl_clock *clock)
{
    return clock->is_users ? nl_clock_read(clock) : nl_system_ns();
}

void nl_timeline_plan_reset(void)
{
    nl_timeline_plan *plan = &nl_process.shared.timeline;
    if (!plan->recorded)
        return;
    plan->start_ns = system_or_users_ns(&nl_process.shared.clock);
    plan->starts++;
}

void nl_timeline_plan_new_clock(void)
{
    nl_timeline_plan *plan = &nl_process.shared.timeline;
    if (!plan->recorded)
        return;
    plan->origin = 0;
    plan->init_ns = system_or_users_ns(&nl_process.shared.clock);
}

nestlog_status nl_timeline_start(uint64_t origin, uint64_t init_ns)
{
    nl_timeline_plan *plan = &nl_process.shared.timeline;
    nl_lock();
    if (!plan->recorded)
        plan->recorded = nl_store_single(NL_TIMELINE, nl_process.shared.generation);
    plan->origin = origin;
    plan->init_ns = init_ns;
    if (nl_process.shared.clock.is_users)
        nl_timeline_plan_new_clock();
    nl_timeline_plan_reset();
    bool has_room = plan->recorded;
    reads_memory = true;
    nl_process_publish();
    nl_unlock();
    return has_room ? NESTLOG_OK : NESTLOG_ERROR_MEMORY;
}

void nl_timeline_stop(const nl_handler *own)
{
    reads_memory = false;
    if (own && own->number == 0)
        nl_kernel_close(&memory.reader);
}

/* Memory is read only at every eighth sample time, and that value stands for the samples since the one before. */
static void record_memory(nl_recorded_timeline *recorded, uint64_t ns, uint64_t ticks)
{
    if (ns >= memory.due_ns && reads_memory) {
        int their_errno = errno;
        int64_t values[NL_KERNEL_COUNTS];
        if (!memory.reader.wanted)
            nl_kernel_open(&memory.reader, 1 << NL_RESIDENT | 1 << NL_PEAK_RESIDENT);
        if (nl_kernel_read(&memory.reader, values)) {
            nl_atomic_store(&recorded->resident_kib, (uint32_t)NL_MIN(values[NL_RESIDENT] / 1024, UINT32_MAX));
            nl_resident_note_peak((uint64_t)values[NL_PEAK_RESIDENT], ticks);
        }
        errno = their_errno;
        uint64_t period = SAMPLES_PER_MEMORY_READ * nl_interval_ns(nl_series_window(&recorded->nodes).level);
        memory.due_ns = (ns / period + 1) * period;
    }
    nl_series_extend(&recorded->resident, nl_atomic_load(&recorded->resident_kib), ns);
}

/* The cycle counters of two hosts drift apart. So each sample time is found on the system's clock, and the counter
 * only measures the short distance to the next. */
void nl_timeline_record(nl_handler *handler, const nl_level *open, uint64_t now)
{
    const nl_clock *clock = &handler->shared.clock;
    const nl_timeline_plan *plan = &handler->shared.timeline;
    nl_recorded_timeline *recorded = plan->recorded;
    handler->next_sample_ticks = UINT64_MAX;
    if (handler->number != 0 || !recorded)
        return;
    uint64_t clock_ns = clock->now_ns ? now : nl_system_ns();
    uint64_t ns = NL_MIN(nl_ticks_between(plan->init_ns, clock_ns), NL_LATEST_NS);
    nl_series_extend(&recorded->nodes, open->index, ns);
    record_memory(recorded, ns, now);
    nl_atomic_store(&recorded->ticks, now);
    nl_atomic_store(&recorded->ns, ns);

    nl_sample_window window = nl_series_window(&recorded->nodes);
    uint64_t way = nl_ticks_between(ns, nl_sample_time_ns(window.level, window.first + window.count));
    if (!clock->now_ns)
        way = (uint64_t)((nl_u128)way * (now - clock->start_ticks) / NL_MAX(clock_ns - clock->start_ns, 1));
    handler->next_sample_ticks = now + way + 1;
}

void nl_timeline_follow_plan(nl_handler *handler)
{
    const nl_timeline_plan *plan = &handler->shared.timeline;
    nl_recorded_timeline *recorded = plan->recorded;
    if (handler->number != 0 || !recorded)
        return;
    uint64_t start_ns = nl_ticks_between(plan->init_ns, plan->start_ns);
    nl_series_start(&recorded->nodes, start_ns);
    nl_series_start(&recorded->resident, start_ns);
    nl_atomic_store(&recorded->origin, plan->origin);
    memory.due_ns = 0;
    nl_timeline_record(handler, handler->top, nl_clock_read(&handler->shared.clock));
    nl_store_publish_single(recorded, handler->shared.generation);
}

/* The latest sample of the main thread's CPU time. */
static struct {
    uint32_t starts, frame;
    uint64_t until_ns;
} latest;

/* Gives that sample to the sample times before this instant. NULL if there is no timeline. */
static nl_series *frames_up_to(uint64_t at_ns)
{
    const nl_timeline_plan *plan = &nl_process.shared.timeline;
    if (!plan->recorded)
        return NULL;
    nl_series *frames = &plan->recorded->frames;
    if (latest.starts != plan->starts) {
        nl_series_start(frames, nl_ticks_between(plan->init_ns, plan->start_ns));
        latest.starts = plan->starts;
        latest.frame = 0;
    }
    nl_series_extend(frames, latest.frame, nl_ticks_between(plan->init_ns, NL_MIN(at_ns, latest.until_ns)));
    nl_series_extend(frames, latest.frame | NL_STALE, nl_ticks_between(plan->init_ns, at_ns));
    return frames;
}

/* A sample is stale after a few times the CPU time that it stands for. */
void nl_timeline_record_frame(uint32_t frame, uint64_t at_ns, uint64_t cpu_ns)
{
    enum { FRESH_FOR = 4 };
    if (!frames_up_to(at_ns))
        return;
    latest.frame = frame;
    latest.until_ns = at_ns + FRESH_FOR * cpu_ns;
}

void nl_timeline_record_wait(uint32_t frame, uint64_t from_ns, uint64_t until_ns)
{
    nl_series *frames = frames_up_to(from_ns);
    if (frames)
        nl_series_extend(frames, frame, nl_ticks_between(nl_process.shared.timeline.init_ns, until_ns));
}

uint64_t nl_timeline_next_time(uint64_t after_ns, uint64_t period_ns)
{
    uint32_t level = 0;
    while (nl_interval_ns(level) < period_ns)
        level++;
    uint64_t init_ns = nl_process.shared.clock.is_users ? 0 : nl_process.shared.timeline.init_ns;
    return init_ns + nl_sample_time_ns(level, nl_sample_times_before(level, after_ns - init_ns + 1));
}
