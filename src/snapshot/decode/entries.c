/* Walks over the entries of a decoded recording, and finds their nodes. */
#include "snapshot/decode/decoded.h"

static uint32_t first_block_of(const nl_decoded *decoded, uint32_t thread)
{
    uint32_t low = 0, high = decoded->blocks.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (decoded->blocks.items[middle].block->thread < thread)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool nl_decoded_next_any(const nl_decoded *decoded, nl_entries *each)
{
    if (!each->index)
        each->block = first_block_of(decoded, each->thread);
    for (; each->block < decoded->blocks.count; each->block++, each->in_block = 0) {
        const nl_block_view *view = &decoded->blocks.items[each->block];
        if (view->block->thread != each->thread)
            break;
        if (view->block->kind != each->kind || each->in_block >= view->count)
            continue;
        size_t offset = (size_t)each->in_block++ * nl_block_types[each->kind].entry_bytes;
        each->entry = (const char *)(view->block + 1) + offset;
        each->index++;
        return true;
    }
    return false;
}

bool nl_decoded_entry_is_current(const nl_decoded *decoded, const nl_entries *each)
{
    return nl_decoded_is_current(decoded, decoded->blocks.items[each->block].block);
}

/* Leaves out a table's first entry, which only nodes use. */
bool nl_decoded_next_of_thread(const nl_decoded *decoded, nl_entries *each)
{
    while (nl_decoded_next_any(decoded, each))
        if (each->index > 1 && nl_decoded_entry_is_current(decoded, each))
            return true;
    return false;
}

bool nl_decoded_next(const nl_decoded *decoded, nl_entries *each)
{
    for (; each->thread < decoded->threads.count; *each = (nl_entries){.kind = each->kind, .thread = each->thread + 1})
        if (nl_decoded_next_of_thread(decoded, each))
            return true;
    return false;
}

uint32_t nl_decoded_node(const nl_decoded *decoded, const nl_entries *each)
{
    nl_span nodes = decoded->threads.items[each->thread];
    uint32_t index = (uint32_t)(*(const uint64_t *)each->entry >> 32);
    if (index < nodes.count)
        return decoded->built_nodes.items[nodes.first + index].node;
    nl_fail_damaged(decoded->error);
    return NL_NONE;
}

uint32_t nl_decoded_main_node(const nl_decoded *decoded, uint32_t index)
{
    return decoded->threads.count && index < decoded->threads.items[0].count ? decoded->built_nodes.items[index].node
                                                                             : NL_NONE;
}

const nl_block *nl_decoded_next_block(const nl_decoded *decoded, nl_block_kind kind, uint32_t *position)
{
    while (*position < decoded->recording->blocks.count) {
        const nl_block_view *view = &decoded->recording->blocks.items[(*position)++];
        if (view->block->kind == kind && view->count)
            return view->block;
    }
    return NULL;
}
