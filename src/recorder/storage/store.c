#include "recorder/storage/store.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/guest.h"
#include "recorder/process.h"
#include "recorder/signal_context.h"

enum { SMALLEST_EXTENT = 256 << 10, LARGEST_EXTENT = 16 << 20, TEXT_BLOCK_BYTES = 16 << 10 };

/* Blocks are cut from mappings, whose pages cost nothing until they are written. */
typedef struct extent {
    char *start;
    size_t size;
    _Atomic size_t used; /* by whole blocks. It is final once there is a next */
    uint64_t offset;     /* in the spool file, or 0 if it is not there */
    void *copy;          /* for a child that is about to be forked */
    struct extent *_Atomic next;
} extent;

static extent *_Atomic first_extent;
static extent *last_extent;
static nl_block *text_block;

static struct {
    nl_spool_header *header; /* NULL while the store is in memory */
    int (*descriptor)(void);
    _Atomic int fault;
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

/* Other threads may be counting in it. A block's count and generation are acquired before its entries. */
static void *copy_extent(uint64_t *copy, const extent *from)
{
    size_t bytes = NL_MIN(from->used + sizeof(nl_block), from->size); /* with the mark of a gap */
    for (size_t i = 0; i < bytes / sizeof *copy; i++)
        copy[i] = atomic_load_explicit((_Atomic uint64_t *)from->start + i, memory_order_acquire);
    return copy;
}

int nl_store_enter_file(int (*descriptor)(void), nl_spool_header *header)
{
    nl_process_publish(); /* other threads wait for the lock at their next call, so the copy misses none that start */
    spool.header = header;
    spool.descriptor = descriptor;
    spool.fault = 0;
    header->file_bytes = header->blocks_end = header->first_block;
    for (extent *each = first_extent; each; each = each->next) {
        void *copy = map_in_spool(each);
        if (!copy || !replace_pages(each, copy_extent(copy, each))) {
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
    for (extent *each = first_extent; each; each = each->next) {
        if (!each->offset)
            continue;
        void *pages = mmap(NULL, each->size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, (off_t)each->offset);
        if (pages != MAP_FAILED)
            replace_pages(each, pages);
        each->offset = 0;
    }
    spool.header = NULL;
}

/* A child would share the file's pages, and a private mapping would still show what the parent adds to them. */
bool nl_store_copy_for_child(void)
{
    for (extent *each = first_extent; each; each = each->next) {
        if (!each->offset)
            continue;
        void *copy = mmap(NULL, each->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (copy == MAP_FAILED)
            return false;
        each->copy = copy_extent(copy, each);
    }
    return true;
}

void nl_store_drop_copy(void)
{
    for (extent *each = first_extent; each; each = each->next) {
        if (each->copy)
            munmap(each->copy, each->size);
        each->copy = NULL;
    }
}

bool nl_store_adopt_copy(void)
{
    bool is_whole = true;
    for (extent *each = first_extent; each; each = each->next) {
        is_whole &= !each->copy || replace_pages(each, each->copy);
        each->copy = NULL;
        each->offset = 0;
    }
    spool.header = NULL;
    spool.fault = 0;
    return is_whole;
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
    extent *last = last_extent, *fresh = nl_may_allocate() ? calloc(1, sizeof *fresh) : NULL;
    if (!fresh)
        return NULL;
    fresh->size = last ? NL_MIN(2 * last->size, LARGEST_EXTENT) : SMALLEST_EXTENT;
    while (fresh->size < needed)
        fresh->size *= 2;
    if (!map_extent(fresh)) {
        free(fresh);
        return NULL;
    }
    if (last && last->used < last->size)
        *(nl_block *)(last->start + last->used) =
            (nl_block){.magic = NL_BLOCK_MAGIC, .kind = NL_SPOOL_GAP, .bytes = (uint32_t)(last->size - last->used)};
    *(last ? &last->next : &first_extent) = fresh;
    return last_extent = fresh;
}

nl_block *nl_store_block(nl_block_kind kind, uint32_t thread, size_t entry_bytes, uint32_t generation)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    size_t bytes = (entry_bytes + 2 * sizeof(nl_block) - 1) / sizeof(nl_block) * sizeof(nl_block);
    extent *last = last_extent;
    if ((!last || last->size - last->used < bytes) && !(last = add_extent(bytes)))
        return NULL;
    nl_block *block = (nl_block *)(last->start + last->used);
    block->kind = kind;
    block->thread = thread;
    block->bytes = (uint32_t)bytes;
    nl_atomic_store(&block->generation, generation);
    block->magic = NL_BLOCK_MAGIC;
    last->used += bytes; /* publishes the head to walks without the lock */
    if (spool.header)    /* last, so a process killed here leaves no half-made block */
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

/* A walk over the blocks, which needs no lock. It starts as zero. */
typedef struct {
    const extent *in;
    size_t next_at;
    const nl_block *block;
    uint64_t offset; /* of that block, were they all laid end to end */
} walk;

static bool step(walk *at)
{
    at->offset += at->block ? at->block->bytes : 0;
    for (at->in = at->in ? at->in : first_extent; at->in; at->next_at = 0) {
        const extent *next = at->in->next; /* before `used` */
        if (at->next_at < at->in->used) {
            at->block = (const nl_block *)(at->in->start + at->next_at);
            at->next_at += at->block->bytes;
            return true;
        }
        at->in = next;
    }
    return false;
}

void nl_store_list(nl_recording *recording)
{
    assert(nl_lock_is_held(NL_PROCESS_LOCK));
    recording->spool_fault = spool.fault;
    for (walk at = {0}; step(&at);) {
        /* Pairs with nl_store_publish_single, which does not take the lock. */
        uint32_t count = atomic_load_explicit(&at.block->count, memory_order_acquire);
        NL_APPEND(&recording->blocks, ((nl_block_view){.block = at.block, .count = count}));
    }
}

uint64_t nl_store_bytes(void)
{
    uint64_t bytes = 0;
    for (const extent *each = first_extent, *next; each; each = next) {
        next = each->next; /* before `used` */
        bytes += each->used;
    }
    return bytes;
}

/* The part of a block that is not written stays a hole. */
static int write_block(int file, const nl_block *block, uint64_t offset, uint32_t count)
{
    nl_block head = {.magic = block->magic,
                     .kind = block->kind,
                     .thread = block->thread,
                     .bytes = block->bytes,
                     .count = count,
                     .generation = block->generation,
                     .job_end = block->job_end};
    int cause = nl_write_at(file, offset, &head, sizeof head);
    size_t bytes = (size_t)count * nl_block_types[block->kind].entry_bytes;
    return cause ? cause : nl_write_all(file, (const char *)(block + 1), bytes, NL_FOR_EVER);
}

/* Writes the blocks of this kind, and the others that are new since the last call as if they were empty. */
static int write_kind(int file, nl_block_kind kind, nl_spool_header *header)
{
    uint64_t written_end = header->blocks_end;
    header->blocks_end = header->first_block + nl_store_bytes();
    int cause = 0;
    for (walk at = {0}; !cause && step(&at) && header->first_block + at.offset < header->blocks_end;) {
        uint64_t offset = header->first_block + at.offset;
        if (at.block->kind == kind)
            cause = write_block(file, at.block, offset, at.block->count);
        else if (offset >= written_end)
            cause = write_block(file, at.block, offset, 0);
    }
    return cause;
}

/* Other threads add entries meanwhile. Writing each kind before the kinds that it refers to leaves no entry that refers
 * to one left out. */
int nl_store_write(int file, nl_spool_header *header)
{
    int cause = 0;
    for (int kind = NL_TEXTS - 1; !cause && kind >= 0; kind--)
        cause = write_kind(file, (nl_block_kind)kind, header);
    if (cause || (cause = write_kind(file, NL_TEXTS, header)))
        return cause;
    header->fault = spool.fault;
    header->file_bytes = header->blocks_end;
    return ftruncate(file, (off_t)header->file_bytes) == 0 ? 0 : errno;
}
