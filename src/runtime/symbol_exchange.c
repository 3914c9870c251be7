#include "runtime/symbol_exchange.h"

#include <stdlib.h>

#include "rawdata/texts.h"
#include "reduce/reduce.h"
#include "sampling/symbols/symbolizer.h"
#include "tables/all.h"

/* A profile that has the addresses as its names, and only a root. Merging such profiles unites the names. */
static nl_profile *list_addresses(const nl_recording *recording, int rank, nl_error *error)
{
    nl_text_records addresses = nl_recording_addresses(recording);
    nl_profile *list = NULL;
    nl_builder builder;
    if (nl_builder_start(&builder) && !addresses.failed &&
        nl_builder_node(&builder, NL_NONE, nl_builder_name(&builder, NL_STAGE, NL_ROOT_NAME, "")) != NL_NONE) {
        for (uint32_t i = 0; i < addresses.count; i++)
            nl_builder_name(&builder, NL_FUNCTION_KIND, addresses.items[i]->texts, "");
        nl_about *about = &builder.profile->about;
        about->ranks = builder.profile->nodes.items->ranks = nl_ranks_one(&builder.profile->ranges, rank);
        about->rank_count = builder.profile->nodes.items->rank_count = 1;
        list = nl_builder_finish(&builder);
    }
    nl_builder_abandon(&builder);
    free(addresses.items);
    if (!list)
        nl_fail_memory(error);
    return list;
}

static nl_symbol_cache look_up(const nl_profile *list, int64_t started)
{
    nl_symbolizer symbolizer = {.started = started};
    NL_EACH (const nl_name, name, list->names.items, list->names.count)
        if (name->kind == NL_FUNCTION_KIND)
            nl_symbolizer_add(&symbolizer, nl_text_of(list, name->text));
    nl_symbolizer_close_files(&symbolizer);
    return symbolizer.symbols;
}

nl_symbol_cache nl_exchange_symbols(const nl_comm *comm, const nl_recording *recording)
{
    nl_error error = {0};
    nl_profile *list = nl_reduce(comm, list_addresses(recording, comm->rank, &error), &error);
    nl_symbol_cache symbols = list ? look_up(list, recording->started) : (nl_symbol_cache){0};
    nestlog_profile_free(list);
    uint32_t size = symbols.bytes.count;
    nl_comm_broadcast(comm, &size, sizeof size, &error);
    if (symbols.bytes.failed || (comm->rank && size && !NL_RESERVE(&symbols.bytes, size)))
        nl_fail_memory(&error);
    if (nl_comm_agree(comm, &error) && size)
        nl_comm_broadcast(comm, symbols.bytes.items, size, &error);
    if (error.status != NESTLOG_OK) {
        if (comm->rank == 0)
            nl_warn("functions have no names: %s", error.text);
        nl_symbol_cache_free(&symbols);
    } else if (comm->rank) {
        symbols.bytes.count = size;
        nl_symbol_cache_index(&symbols);
    }
    return symbols;
}
