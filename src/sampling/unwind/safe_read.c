#include "sampling/unwind/safe_read.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static bool fill_cache(nl_read_cache *cache, uintptr_t address)
{
    uintptr_t start = address - address % NL_READ_CACHE_BYTES;
    if (cache->end && cache->end == start + NL_READ_CACHE_BYTES)
        return true;
    struct iovec to = {.iov_base = cache->bytes, .iov_len = NL_READ_CACHE_BYTES};
    struct iovec from = {.iov_base = nl_pointer_to(start), .iov_len = NL_READ_CACHE_BYTES};
    bool is_read = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1L, &from, 1L, 0L) == NL_READ_CACHE_BYTES;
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
