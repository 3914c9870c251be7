#include "record/store.h"

#include <string.h>
#include <sys/mman.h>

enum { SMALLEST_EXTENT = 256 << 10, LARGEST_EXTENT = 16 << 20, TEXT_BLOCK_BYTES = 16 << 10 };

/* Blocks are cut from mappings, whose pages cost nothing until they are written. */
typedef struct {
    char *start;
    size_t size, used;
} extent;

static NL_ARRAY(extent) extents;
static nl_block *text_block;

static extent *add_extent(size_t needed)
{
    size_t size = extents.count ? NL_MIN(2 * extents.items[extents.count - 1].size, LARGEST_EXTENT) : SMALLEST_EXTENT;
    while (size < needed)
        size *= 2;
    extents.failed = false; /* memory may have come free since */
    if (!NL_RESERVE(&extents, 1))
        return NULL;
    char *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    extents.items[extents.count] = (extent){start, size, 0};
    return &extents.items[extents.count++];
}

nl_block *nl_store_block(nl_table_kind kind, uint32_t thread, size_t entry_bytes, uint32_t generation)
{
    size_t bytes = (entry_bytes + 2 * sizeof(nl_block) - 1) / sizeof(nl_block) * sizeof(nl_block);
    extent *last = extents.count ? &extents.items[extents.count - 1] : NULL;
    if ((!last || last->size - last->used < bytes) && !(last = add_extent(bytes)))
        return NULL;
    nl_block *block = (nl_block *)(last->start + last->used);
    last->used += bytes;
    block->kind = kind;
    block->thread = thread;
    block->bytes = (uint32_t)bytes;
    nl_store(&block->generation, generation);
    atomic_signal_fence(memory_order_release); /* a process killed here leaves no half-made block */
    block->magic = NL_BLOCK_MAGIC;
    return block;
}

nl_text_record *nl_store_texts(nl_text_type type, int32_t id, const char *const texts[NL_TEXTS_IN_RECORD],
                               size_t spare_bytes)
{
    size_t bytes = sizeof(nl_text_record) + spare_bytes;
    for (int i = 0; i < NL_TEXTS_IN_RECORD; i++)
        bytes += (texts[i] ? strlen(texts[i]) : 0) + 1;
    bytes = (bytes + 3) / 4 * 4;
    if (!text_block || text_block->bytes - sizeof(nl_block) - nl_load(&text_block->count) < bytes) {
        nl_block *fresh = nl_store_block(NL_TEXTS, 0, NL_MAX(bytes, TEXT_BLOCK_BYTES), 0);
        if (!fresh)
            return NULL;
        text_block = fresh;
    }
    uint32_t used = nl_load(&text_block->count);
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
    NL_EACH (const extent, each, extents.items, extents.count) {
        for (size_t at = 0; at < each->used;) {
            const nl_block *block = (const nl_block *)(each->start + at);
            NL_APPEND(&recording->blocks, ((nl_block_view){block, nl_load(&block->count)}));
            at += block->bytes;
        }
    }
}
