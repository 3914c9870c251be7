#include "unwind/peek.h"

#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

static bool show(nl_peephole *window, uintptr_t address)
{
    uintptr_t start = address - address % NL_WINDOW_BYTES;
    if (window->end && window->end == start + NL_WINDOW_BYTES)
        return true;
    struct iovec to = {.iov_base = window->bytes, .iov_len = NL_WINDOW_BYTES};
    struct iovec from = {.iov_base = nl_pointer_to(start), .iov_len = NL_WINDOW_BYTES};
    bool is_read = syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1L, &from, 1L, 0L) == NL_WINDOW_BYTES;
    window->end = is_read ? start + NL_WINDOW_BYTES : 0;
    return is_read;
}

bool nl_peek(nl_peephole *window, uintptr_t address, uintptr_t *word)
{
    for (size_t done = 0; done < sizeof *word;) {
        if (!show(window, address + done))
            return false;
        size_t offset = (address + done) % NL_WINDOW_BYTES, room = NL_WINDOW_BYTES - offset;
        size_t count = room < sizeof *word - done ? room : sizeof *word - done;
        memcpy((char *)word + done, window->bytes + offset, count);
        done += count;
    }
    return true;
}
