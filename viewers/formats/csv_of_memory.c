/* The CSV of the peaks of memory: a row for each host, and for each detailed rank. */
#include <stdlib.h>

#include "tables/memory.h"
#include "viewers/formats/formats.h"
#include "viewers/formats/sheet.h"

static void write_row(FILE *file, nl_sheet *sheet, const char *kind, const char *host_name, const nl_host_memory *of)
{
    const nl_rank_memory *rank = &of->largest;
    nl_field_text(sheet, kind);
    nl_field_text(sheet, host_name);
    nl_field_integer(sheet, true, of->rank_count);
    nl_field_integer(sheet, true, of->sum_bytes);
    nl_field_integer(sheet, rank->limit_bytes, rank->limit_bytes);
    nl_field_integer(sheet, true, (uint32_t)rank->rank);
    nl_field_integer(sheet, true, rank->peak_bytes);
    nl_field_integer(sheet, true, rank->peak_ns);
    nl_field_integer(sheet, rank->exact_from_bytes, rank->heap_bytes);
    nl_field_integer(sheet, rank->exact_from_bytes, rank->heap_ns);
    nl_row_write(file, sheet);
}

bool nl_write_memory_csv(FILE *file, const nl_view *view)
{
    const nl_profile *profile = view->profile;
    nl_hosts hosts = nl_hosts_of_kept_ranks(profile);
    nl_sheet sheet = {.view = view};
    fputs("kind,host,ranks,sum_bytes,limit_bytes,rank,peak_bytes,peak_ns,heap_peak_bytes,heap_peak_ns\n", file);
    NL_EACH (const nl_host_memory, host, profile->host_memory.items, profile->host_memory.count)
        write_row(file, &sheet, "host", nl_text_of(profile, host->name), host);
    NL_EACH (const nl_rank_memory, rank, profile->rank_memory.items, profile->rank_memory.count)
        write_row(file, &sheet, "rank", nl_host_of(&hosts, rank->rank),
                  &(nl_host_memory){.rank_count = 1, .sum_bytes = rank->peak_bytes, .largest = *rank});
    free(hosts.items);
    return nl_sheet_free(&sheet) && !hosts.failed;
}
