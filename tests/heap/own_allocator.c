/* A program with an allocator of its own, which gives nothing back. */
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

enum { HEADER_BYTES = 16 };

static _Alignas(HEADER_BYTES) char arena[256 << 20];
static atomic_size_t used;

void *malloc(size_t bytes)
{
    size_t whole = (bytes + 2 * (size_t)HEADER_BYTES - 1) / HEADER_BYTES * HEADER_BYTES;
    size_t start = atomic_fetch_add(&used, whole);
    return start + whole > sizeof arena ? NULL : (char *)memcpy(arena + start, &bytes, sizeof bytes) + HEADER_BYTES;
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void *realloc(void *old, size_t bytes)
{
    size_t old_bytes = old ? *(size_t *)((char *)old - HEADER_BYTES) : 0;
    void *block = malloc(bytes);
    return block && old ? memcpy(block, old, old_bytes < bytes ? old_bytes : bytes) : block;
}

void free(void *block)
{
    (void)block;
}

int main(void)
{
    return puts("done") < 0;
}
