#include "interpose/heap_hooks.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "interpose/redirect.h"
#include "loader/symbols.h"
#include "sampling/heap.h"

/* --- Blocks --- */

#define ALLOCATES(name, parameters, arguments, bytes)                    \
    NL_DEFINE_HOOK(void *, name, parameters)                             \
    {                                                                    \
        if (nl_countdown_passes(&nl_heap_countdown, bytes))              \
            return NL_ORIGINAL(name) arguments;                          \
        void *block = NL_ORIGINAL(name) arguments;                       \
        nl_heap_sample_block(block, bytes, __builtin_return_address(0)); \
        return block;                                                    \
    }

ALLOCATES(malloc, (size_t bytes), (bytes), bytes)
ALLOCATES(calloc, (size_t count, size_t size), (count, size), (count * size))
ALLOCATES(aligned_alloc, (size_t alignment, size_t bytes), (alignment, bytes), bytes)
ALLOCATES(memalign, (size_t alignment, size_t bytes), (alignment, bytes), bytes)
ALLOCATES(valloc, (size_t bytes), (bytes), bytes)
ALLOCATES(pvalloc, (size_t bytes), (bytes), bytes)

NL_DEFINE_HOOK(int, posix_memalign, (void **block, size_t alignment, size_t bytes))
{
    int cause = NL_ORIGINAL(posix_memalign)(block, alignment, bytes);
    if (!cause && !nl_countdown_passes(&nl_heap_countdown, bytes))
        nl_heap_sample_block(*block, bytes, __builtin_return_address(0));
    return cause;
}

NL_DEFINE_HOOK(void *, realloc, (void *old, size_t bytes))
{
    nl_heap_sample sample = nl_may_be_sample(old) ? nl_live_blocks_remove(old) : (nl_heap_sample){0};
    void *block = NL_ORIGINAL(realloc)(old, bytes);
    if (!block && bytes)
        nl_live_blocks_put_back(old, sample);
    else if (!nl_countdown_passes(&nl_heap_countdown, bytes))
        nl_heap_sample_block(block, bytes, __builtin_return_address(0));
    return block;
}

/* The forms differ in up to two more arguments, such as a size or an alignment, which are all passed in registers. */
#define FREES(name)                                                        \
    NL_DEFINE_HOOK(void, name, (void *block, size_t second, size_t third)) \
    {                                                                      \
        if (nl_may_be_sample(block))                                       \
            nl_live_blocks_remove(block);                                  \
        NL_ORIGINAL(name)(block, second, third);                           \
    }
#define NEW(name) ALLOCATES(name, (size_t bytes, size_t second, size_t third), (bytes, second, third), bytes)

/* clang-format off */
#define FORMS_OF_NEW(X) \
    X(_Znwm) X(_ZnwmRKSt9nothrow_t) X(_ZnwmSt11align_val_t) X(_ZnwmSt11align_val_tRKSt9nothrow_t) \
    X(_Znam) X(_ZnamRKSt9nothrow_t) X(_ZnamSt11align_val_t) X(_ZnamSt11align_val_tRKSt9nothrow_t)
#define OTHER_FORMS_OF_FREE(X) \
    X(free_sized) X(free_aligned_sized) X(dallocx) X(sdallocx) \
    X(_ZdlPv) X(_ZdlPvm) X(_ZdlPvRKSt9nothrow_t) \
    X(_ZdlPvSt11align_val_t) X(_ZdlPvmSt11align_val_t) X(_ZdlPvSt11align_val_tRKSt9nothrow_t) \
    X(_ZdaPv) X(_ZdaPvm) X(_ZdaPvRKSt9nothrow_t) \
    X(_ZdaPvSt11align_val_t) X(_ZdaPvmSt11align_val_t) X(_ZdaPvSt11align_val_tRKSt9nothrow_t)
/* clang-format on */

FREES(free)
FORMS_OF_NEW(NEW)
OTHER_FORMS_OF_FREE(FREES)

/* C++'s own new and delete call malloc and free. So those are redirected only if they are the allocator's. */
#define BESIDE_MALLOC(name) NL_HOOK_THROUGH(name, malloc),
#define BESIDE_FREE(name) NL_HOOK_THROUGH(name, free),

static const nl_hook allocating[] = {
    NL_HOOK_OF(malloc),        NL_HOOK_OF(calloc),         NL_HOOK_OF(realloc),
    NL_HOOK_OF(aligned_alloc), NL_HOOK_OF(posix_memalign), NL_HOOK_OF(memalign),
    NL_HOOK_OF(valloc),        NL_HOOK_OF(pvalloc),        FORMS_OF_NEW(BESIDE_MALLOC)};
static const nl_hook freeing[] = {NL_HOOK_OF(free), OTHER_FORMS_OF_FREE(BESIDE_FREE)};

/* --- Mappings --- */

static size_t in_whole_pages(size_t bytes)
{
    size_t page = (size_t)getpagesize();
    return (bytes + page - 1) / page * page;
}

/* One that cannot be written only reserves addresses. */
NL_DEFINE_HOOK(void *, mmap, (void *wanted, size_t bytes, int protection, int flags, int file, off_t offset))
{
    void *start = NL_ORIGINAL(mmap)(wanted, bytes, protection, flags, file, offset);
    if (start != MAP_FAILED && flags & MAP_FIXED)
        nl_live_blocks_unmap(start, in_whole_pages(bytes));
    if (start != MAP_FAILED && flags & MAP_ANONYMOUS && protection & PROT_WRITE)
        nl_heap_sample_mapping(start, in_whole_pages(bytes));
    return start;
}

NL_DEFINE_HOOK(int, munmap, (void *start, size_t bytes))
{
    if ((uintptr_t)start % (uintptr_t)getpagesize() == 0)
        nl_live_blocks_unmap(start, in_whole_pages(bytes));
    return NL_ORIGINAL(munmap)(start, bytes);
}

NL_DEFINE_HOOK(void *, mremap, (void *old, size_t old_bytes, size_t bytes, int flags, void *wanted))
{
    bool is_sample = nl_live_blocks_unmap(old, in_whole_pages(old_bytes));
    void *start = NL_ORIGINAL(mremap)(old, old_bytes, bytes, flags, wanted);
    if (start != MAP_FAILED && flags & MREMAP_FIXED)
        nl_live_blocks_unmap(start, in_whole_pages(bytes));
    if (is_sample)
        nl_heap_sample_mapping(start == MAP_FAILED ? old : start,
                               in_whole_pages(start == MAP_FAILED ? old_bytes : bytes));
    return start;
}

static const nl_hook mapping[] = {
    NL_HOOK_OF(mmap), {"mmap64", (nl_function)on_mmap, &original_mmap, NULL}, NL_HOOK_OF(munmap), NL_HOOK_OF(mremap)};

/* --- Whose calls they are --- */

/* An allocator's own calls serve one that has been counted. Those of the C library do not: they come from strdup, fopen
 * and the like. */
static bool is_outside_allocators(const nl_object *object)
{
    bool is_allocator = nl_object_function(object, "malloc") || (object->soname && strstr(object->soname, "malloc"));
    return !is_allocator || nl_object_function(object, "__libc_start_main");
}

static bool is_programs(const nl_object *object)
{
    return is_outside_allocators(object) && nl_is_another_object(object);
}

static const char *check_allocator(void)
{
    void *allocate = nl_find_global_code("malloc");
    bool is_in_library = allocate && *nl_object_at(allocate).loaded.dlpi_name;
    return is_in_library ? NULL : "the program has its allocator built in, and calls it directly";
}

/* Frees come first, so that none of a sample is missed. We free what the C library has allocated for us, too. */
const char *nl_heap_hooks_start(bool wants_callers)
{
    static const nl_hook_set sets[] = {
        {.hooks = freeing, .count = NL_COUNT(freeing), .is_for_caller = is_outside_allocators, .is_for_definer = true},
        {.hooks = allocating, .count = NL_COUNT(allocating), .is_for_caller = is_programs, .is_for_definer = true},
        {.hooks = mapping, .count = NL_COUNT(mapping), .is_for_caller = is_programs}};
    const char *reason = check_allocator();
    if (reason || !nl_heap_start(wants_callers))
        return reason ? reason : "out of memory";
    NL_EACH (const nl_hook_set, set, sets, NL_COUNT(sets))
        nl_redirect(set);
    return NULL;
}

void nl_heap_hooks_stop(void)
{
    nl_live_blocks_stop();
}
