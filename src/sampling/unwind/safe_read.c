#include "sampling/unwind/safe_read.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"

static nl_held_file memory;
static _Atomic int descriptor = -1;

bool nl_safe_read_prepare(void)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&is_busy))
        return true;
    if (!nl_held_is_ours(&memory))
        descriptor = nl_held_open(&memory, "/proc/self/mem", O_RDONLY) ? memory.descriptor : -1;
    atomic_flag_clear(&is_busy);
    return descriptor >= 0;
}

void nl_safe_read_close(void)
{
    descriptor = -1;
    nl_held_close(&memory);
}

/* A raw system call, since pread is a point at which a thread may be cancelled. */
size_t nl_safe_copy(void *to, uintptr_t from, size_t bytes)
{
    long copied = syscall(SYS_pread64, (long)descriptor, to, bytes, from);
    return copied < 0 ? 0 : (size_t)copied;
}

static bool fill_cache(nl_read_cache *cache, uintptr_t address)
{
    uintptr_t start = address - address % NL_READ_CACHE_BYTES;
    if (cache->end && cache->end == start + NL_READ_CACHE_BYTES)
        return true;
    bool is_read = nl_safe_copy(cache->bytes, start, NL_READ_CACHE_BYTES) == NL_READ_CACHE_BYTES;
    cache->end = is_read ? start + NL_READ_CACHE_BYTES : 0;
    return is_read;
}

bool nl_safe_read(nl_read_cache *cache, uintptr_t address, uintptr_t *word)
{
    for (size_t done = 0; done < sizeof *word;) {
        if (!fill_cache(cache, address + done))
            return false;
        size_t offset = (address + done) % NL_READ_CACHE_BYTES, room = NL_READ_CACHE_BYTES - offset;
        size_t count = room < sizeof *word - done ? room : sizeof *word - done;
        memcpy((char *)word + done, cache->bytes + offset, count);
        done += count;
    }
    return true;
}
