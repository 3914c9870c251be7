#include "base/own_stack.h"

#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>

#include "arch/arch.h"

enum { ENOUGH_BYTES = 1 << 20, GUARD_BYTES = 64 << 10 };

/* False on a stack that the C library does not know, such as a coroutine's. */
static bool has_room(void)
{
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)bottom;
    return left >= ENOUGH_BYTES && left < size;
}

void *nl_map_stack(void)
{
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void *stack = mmap(NULL, NL_STACK_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (stack == MAP_FAILED)
        return NULL;
    mprotect(stack, GUARD_BYTES, PROT_NONE);
    return stack;
}

void nl_call_with_room(void (*function)(void *context), void *context)
{
    int their_errno = errno;
    char *stack = has_room() ? NULL : nl_map_stack();
    if (!stack) {
        function(context);
    } else {
        nl_call_on_stack(stack + NL_STACK_BYTES, function, context);
        munmap(stack, NL_STACK_BYTES);
    }
    errno = their_errno;
}
