#include "recorder/storage/store.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/guest.h"
#include "recorder/process.h"

enum { SMALLEST_EXTENT = 256 << 10, LARGEST_EXTENT = 16 << 20, TEXT_BLOCK_BYTES = 16 << 10 };

/* Blocks are cut from mappings, whose pages cost nothing until they are written. */
typedef struct {
    char *start;
    size_t size, used;
    uint64_t offset; /* in the spool file, or 0 if it is not there */
} extent;

static NL_ARRAY(extent) extents;
static nl_block *text_block;

static struct {
    nl_spool_header *header; /* NULL while the store is in memory */
    int (*descriptor)(void);
    int fault;
} spool;

void *nl_store_map_file(int file, uint64_t offset, size_t bytes)
{
    if (file < 0)
        return NULL;
    while ((errno = posix_fallocate(file, (off_t)offset, (off_t)bytes)) == EINTR)
        continue;
    void *start = errno ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    return start == MAP_FAILED ? NULL : start;
}

/* The next stretch of the file, for this extent. */
static char *map_in_spool(extent *place)
{
    char *start = nl_store_map_file(spool.descriptor(), spool.header->file_bytes, place->size);
    if (start) {
        place->offset = spool.header->file_bytes;
        spool.header->file_bytes += place->size;
    }
    return start;
}

/* Swaps the pages atomically for other threads. MAP_FIXED would do that too, but may leave a hole when it fails.
 * It is a raw system call because UCX, which many MPIs load, replaces mremap with one that drops the new address. */
static bool replace_pages(const extent *place, void *pages)
{
    if (syscall(SYS_mremap, pages, place->size, place->size, (long)(MREMAP_MAYMOVE | MREMAP_FIXED), place->start) != -1)
        return true;
    munmap(pages, place->size);
    return false;
}

int nl_store_enter_file(int (*descriptor)(void), nl_spool_header *header)
{
    nl_process_publish(); /* other threads wait for the lock at their next call, so the copy misses none that start */
    spool.header = header;
    spool.descriptor = descriptor;
    spool.fault = 0;
    header->file_bytes = header->blocks_end = header->first_block;
    NL_EACH (extent, each, extents.items, extents.count) {
        uint64_t *copy = (uint64_t *)map_in_spool(each);
        size_t bytes = NL_MIN(each->used + sizeof(nl_block), each->size); /* with the mark of a gap */
        for (size_t i = 0; copy && i < bytes / sizeof *copy; i++)
            copy[i] = nl_atomic_load((_Atomic uint64_t *)each->start + i);
        if (!copy || !replace_pages(each, copy)) {
            each->offset = 0;
            return errno;
        }
        header->blocks_end = each->offset + each->used;
    }
    return 0;
}

/* A private mapping starts as the file is, so nothing has to be copied, and no thread's write is lost. */
void nl_store_leave_file(void)
{
    int file = spool.header ? spool.descriptor() : -1;
    NL_EACH (extent, each, extents.items, extents.count) {
        if (!each->offset)
            continue;
        void *pages = mmap(NULL, each->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, (off_t)each->offset);
        if (pages != MAP_FAILED)
            replace_pages(each, pages);
        each->offset = 0;
    }
    spool.header = NULL;
}

/* If the disk is full, the whole store leaves it: blocks that stayed would come to refer to those in memory. */
static bool map_extent(extent *fresh)
{
    nl_guest guest = nl_guest_enter();
    fresh->start = spool.header ? map_in_spool(fresh) : NULL;
    if (spool.header && !fresh->start && errno != ENOMEM) {
        spool.header->fault = spool.fault = errno;
        nl_store_leave_file();
    }
    if (!spool.header)
        fresh->start = mmap(NULL, fresh->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    nl_guest_leave(&guest);
    return fresh->start && fresh->start != MAP_FAILED;
}

static extent *add_extent(size_t needed)
{
    extents.failed = false; /* memory may have come free since */
    if (!NL_RESERVE(&extents, 1) || !extents.items)
        return NULL;
    const extent *last = extents.count ? &extents.items[extents.count - 1] : NULL;
    extent fresh = {.size = last ? NL_MIN(2 * last->size, LARGEST_EXTENT) : SMALLEST_EXTENT};
    while (fresh.size < needed)
        fresh.size *= 2;
    if (!map_extent(&fresh))
        return NULL;
    if (last && last->used < last->size)
        *(nl_block *)(last->start + last->used) =
            (nl_block){.magic = NL_BLOCK_MAGIC, .kind = NL_SPOOL_GAP, .bytes = (uint32_t)(last->size - last->used)};
    extents.items[extents.count] = fresh;
    return &extents.items[extents.count++];
}

nl_block *nl_store_block(nl_block_kind kind, uint32_t thread, size_t entry_bytes, uint32_t generation)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    size_t bytes = (entry_bytes + 2 * sizeof(nl_block) - 1) / sizeof(nl_block) * sizeof(nl_block);
    extent *last = extents.count ? &extents.items[extents.count - 1] : NULL;
    if ((!last || last->size - last->used < bytes) && !(last = add_extent(bytes)))
        return NULL;
    nl_block *block = (nl_block *)(last->start + last->used);
    last->used += bytes;
    block->kind = kind;
    block->thread = thread;
    block->bytes = (uint32_t)bytes;
    nl_atomic_store(&block->generation, generation);
    block->magic = NL_BLOCK_MAGIC;
    if (spool.header) /* last, so a process killed here leaves no half-made block */
        spool.header->blocks_end = last->offset + last->used;
    return block;
}

void *nl_store_single(nl_block_kind kind, uint32_t generation)
{
    nl_block *block = nl_store_block(kind, 0, nl_block_types[kind].entry_bytes, generation);
    return block ? block + 1 : NULL;
}

void nl_store_publish_single(void *entry, uint32_t generation)
{
    nl_block *block = (nl_block *)entry - 1;
    atomic_store_explicit(&block->generation, generation, memory_order_release);
    atomic_store_explicit(&block->count, 1, memory_order_release);
}

nl_text_record *nl_store_texts(nl_text_type type, int32_t id, const char *const texts[NL_TEXTS_IN_RECORD],
                               size_t spare_bytes)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    size_t bytes = sizeof(nl_text_record) + spare_bytes;
    for (int i = 0; i < NL_TEXTS_IN_RECORD; i++)
        bytes += (texts[i] ? strlen(texts[i]) : 0) + 1;
    bytes = (bytes + 3) / 4 * 4;
    if (!text_block || text_block->bytes - sizeof(nl_block) - nl_atomic_load(&text_block->count) < bytes) {
        nl_block *fresh = nl_store_block(NL_TEXTS, 0, NL_MAX(bytes, TEXT_BLOCK_BYTES), 0);
        if (!fresh)
            return NULL;
        text_block = fresh;
    }
    uint32_t used = nl_atomic_load(&text_block->count);
    nl_text_record *record = (nl_text_record *)((char *)(text_block + 1) + used);
    *record = (nl_text_record){.bytes = (uint32_t)bytes, .type = type, .id = id};
    char *end = record->texts;
    for (int i = 0; i < NL_TEXTS_IN_RECORD; i++)
        end = stpcpy(end, texts[i] ? texts[i] : "") + 1;
    atomic_store_explicit(&text_block->count, used + (uint32_t)bytes, memory_order_release);
    return record;
}

void nl_store_list(nl_recording *recording)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    recording->spool_fault = spool.fault;
    NL_EACH (const extent, each, extents.items, extents.count) {
        for (size_t at = 0; at < each->used;) {
            const nl_block *block = (const nl_block *)(each->start + at);
            NL_APPEND(&recording->blocks, ((nl_block_view){.block = block, .count = nl_atomic_load(&block->count)}));
            at += block->bytes;
        }
    }
}

/* The part of a block that is not in use stays a hole. */
static int write_block(int file, const nl_block *block, uint64_t offset)
{
    size_t entry_bytes = nl_block_types[block->kind].entry_bytes;
    size_t bytes = sizeof *block + nl_atomic_load(&block->count) * entry_bytes;
    return lseek(file, (off_t)offset, SEEK_SET) < 0 ? errno
                                                    : nl_write_all(file, (const char *)block, bytes, NL_FOR_EVER);
}

int nl_store_write(int file, nl_spool_header *header)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    uint64_t offset = header->first_block;
    NL_EACH (const extent, each, extents.items, extents.count) {
        for (size_t at = 0; at < each->used;) {
            const nl_block *block = (const nl_block *)(each->start + at);
            int cause = write_block(file, block, offset + at);
            if (cause)
                return cause;
            at += block->bytes;
        }
        offset += each->used;
    }
    header->fault = spool.fault;
    header->file_bytes = header->blocks_end = offset;
    return ftruncate(file, (off_t)offset) == 0 ? 0 : errno;
}
