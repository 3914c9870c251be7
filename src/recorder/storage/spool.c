#include "recorder/storage/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/nanoseconds.h"
#include "recorder/metrics/cores.h"
#include "recorder/metrics/resident.h"
#include "recorder/process.h"
#include "recorder/storage/heartbeat.h"
#include "recorder/storage/store.h"

static struct {
    nl_spool_header *_Atomic header; /* changed under the lock; NULL without a spool */
    nl_held_file file;
    char path[PATH_MAX];
} spool;

static int descriptor(void)
{
    return nl_held_descriptor(&spool.file, spool.path, O_RDWR);
}

bool nl_spool_exists(void)
{
    return spool.header;
}

static nl_spool_beat take_beat(void)
{
    const nl_shared *shared = &nl_process.shared;
    uint64_t now_ticks = nl_clock_peek(&shared->clock);
    return (nl_spool_beat){.now_ticks = now_ticks,
                           .reset_ticks = shared->reset_ticks,
                           .ns_per_tick = nl_clock_ns_per_tick(&shared->clock),
                           .started = nl_process.started,
                           .heard = time(NULL),
                           .core_use = nl_cores_read(),
                           .memory_use = nl_resident_read(now_ticks),
                           .generation = shared->generation};
}

void nl_spool_beat_now(void)
{
    if (!spool.header || spool.header->fault || !nl_process.started)
        return;
    uint32_t spare = !spool.header->beat;
    spool.header->beats[spare] = take_beat();
    spool.header->beat = spare;
}

static void beat(void)
{
    if (!nl_lock_take_within_a_second(NL_PROCESS_LOCK))
        return;
    nl_spool_beat_now();
    nl_unlock();
}

void nl_spool_set_state(nl_spool_state state)
{
    nl_lock();
    nl_spool_beat_now();
    if (spool.header)
        spool.header->state = state;
    nl_unlock();
}

bool nl_spool_set_ending(nl_ending ending)
{
    nl_spool_header *header = spool.header;
    if (header)
        header->ending = ending;
    return header && !header->fault;
}

void nl_spool_set_threshold(double percent)
{
    nl_lock();
    if (spool.header && !nl_process.is_retired) /* a child's is its parent's file */
        spool.header->job.threshold = percent;
    nl_unlock();
}

static void let_go_of_file(nl_spool_header *header)
{
    munmap(header, header->first_block);
    nl_held_close(&spool.file);
}

void nl_spool_remove(void)
{
    nl_spool_header *header = spool.header;
    if (!header)
        return;
    nl_heartbeat_stop(beat);
    nl_lock();
    nl_store_leave_file();
    spool.header = NULL;
    nl_unlock();
    let_go_of_file(header);
    unlink(spool.path);
}

void nl_spool_forget(void)
{
    nl_spool_header *header = atomic_exchange(&spool.header, NULL);
    if (header)
        let_go_of_file(header);
}

static int move_in(nl_spool_header *header)
{
    nl_lock();
    spool.header = header;
    nl_clock_read(&nl_process.shared.clock); /* so that nl_clock_peek has a value of the program's clock */
    int cause = nl_store_enter_file(descriptor, header);
    if (!cause) {
        nl_spool_beat_now();
        header->magic = NL_SPOOL_MAGIC;
    }
    nl_unlock();
    return cause;
}

int nl_spool_start(const char *path, const nl_spool_job *job, int32_t rank, nl_detail_policy policy, long beat_ns)
{
    if (snprintf(spool.path, sizeof spool.path, "%s", path) >= (int)sizeof spool.path)
        return ENAMETOOLONG;
    if (!nl_held_open(&spool.file, path, O_RDWR | O_CREAT | O_EXCL))
        return errno;
    uint32_t page = (uint32_t)sysconf(_SC_PAGESIZE);
    nl_spool_header *header = nl_store_map_file(descriptor(), 0, page);
    if (!header) {
        int cause = errno;
        nl_held_close(&spool.file);
        unlink(path);
        return cause;
    }
    *header = (nl_spool_header){
        .version = NL_SPOOL_VERSION, .first_block = page, .rank = rank, .keeps_rows = policy, .job = *job};
    int cause = move_in(header);
    if (cause || (cause = nl_heartbeat_start(beat, beat_ns)))
        nl_spool_remove();
    return cause;
}

/* The beat comes after the blocks, so that no call in them ends later. */
int nl_spool_save(int file, nl_spool_header *header)
{
    header->magic = NL_SPOOL_MAGIC;
    header->version = NL_SPOOL_VERSION;
    header->first_block = NL_SPOOL_HEADER_BYTES;
    int cause = nl_store_write(file, header);
    header->beats[0] = take_beat();
    if (header->ending.cause == NL_ENDED_BY_WATCHDOG) /* which has found all ranks still at that one moment */
        header->beats[0].heard = header->ending.when_ns / NL_SECOND_NS;
    return cause ? cause : nl_write_at(file, 0, header, sizeof *header);
}
