/* libunwind can unwind a frame, but has no call that returns a CFI row. So we have it unwind one frame of a fake
 * process, and work out the row from the result. In that process each register holds a tag that says which it is, and
 * each word of the stack holds its own address plus a tag.
 *
 * libunwind thus never sees the real stack, never calls the loader, and reads the real tables only by nl_safe_read. */
#include <libunwind-x86_64.h>
#include <stddef.h>

#include "loader/on_demand.h"
#include "sampling/unwind/cfi.h"
#include "sampling/unwind/safe_read.h"

/* Part of its interface for debuggers, which its header leaves out. */
#define search_unwind_table UNW_OBJ(dwarf_search_unwind_table)
int search_unwind_table(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table, unw_proc_info_t *function,
                        int wants_rules, void *context);

#define FUNCTIONS(X)         \
    X(unw_create_addr_space) \
    X(unw_init_remote) X(unw_step) X(unw_get_reg) X(unw_reg_states_iterate) X(search_unwind_table)

/* Never the program's copy, and never visible to it: libunwind also has functions that would take over C++'s
 * exceptions.
 */
NL_ON_DEMAND(unw, NL_UNWIND_SONAME, NL_PRIVATE_COPY, FUNCTIONS)
static unw_addr_space_t address_space;

/* No real address has the top bit. Reading at a made-up one gives that address plus READ. */
#define MADE_UP(tag) (UINT64_C(tag) << 56 | UINT64_C(1) << 40)
#define STACK_POINTER MADE_UP(0x81)
#define FRAME_POINTER MADE_UP(0x82)
#define OTHER_REGISTER MADE_UP(0x83)
#define READ (UINT64_C(4) << 56)

enum { MOST_READS = 1 << 20 }; /* so that a damaged table does not hold the thread for long */

typedef struct {
    const nl_library *library;
    uintptr_t address, function;
    uint32_t reads;
    nl_read_cache cache;
} cfi_query;

static int find_function(unw_addr_space_t space, unw_word_t address, unw_proc_info_t *function, int wants_rules,
                         void *context)
{
    cfi_query *query = context;
    const nl_library *library = query->library;
    if (address != query->address || !library->table)
        return -UNW_ENOINFO;
    unw_dyn_info_t table = {
        .start_ip = library->code_start,
        .end_ip = library->code_end,
        .format = UNW_INFO_FORMAT_REMOTE_TABLE,
        .u.rti = {.segbase = library->table_base, .table_data = library->table, .table_len = library->table_entries}};
    int status = unw.search_unwind_table(space, address, &table, function, wants_rules, context);
    query->function = status < 0 ? 0 : function->start_ip;
    return status;
}

static void release_function(unw_addr_space_t space, unw_proc_info_t *function, void *context)
{
    (void)space, (void)function, (void)context;
}

static int find_generated_code(unw_addr_space_t space, unw_word_t *list, void *context)
{
    (void)space, (void)list, (void)context;
    return -UNW_ENOINFO;
}

static int read_memory(unw_addr_space_t space, unw_word_t address, unw_word_t *value, int is_write, void *context)
{
    (void)space;
    cfi_query *query = context;
    *value = address + READ;
    bool is_read =
        !is_write && ++query->reads < MOST_READS && (address >> 63 || nl_safe_read(&query->cache, address, value));
    return is_read ? 0 : -UNW_EINVAL;
}

static int read_register(unw_addr_space_t space, unw_regnum_t which, unw_word_t *value, int is_write, void *context)
{
    (void)space, (void)is_write;
    *value = which == UNW_X86_64_RIP   ? ((const cfi_query *)context)->address
             : which == UNW_X86_64_RSP ? STACK_POINTER
             : which == UNW_X86_64_RBP ? FRAME_POINTER
                                       : OTHER_REGISTER;
    return 0;
}

const char *nl_cfi_start(void)
{
    static unw_accessors_t accessors = {.find_proc_info = find_function,
                                        .put_unwind_info = release_function,
                                        .get_dyn_info_list_addr = find_generated_code,
                                        .access_mem = read_memory,
                                        .access_reg = read_register};
    if (!nl_safe_read_prepare())
        return "/proc/self/mem cannot be read";
    if (address_space)
        return NULL;
    if (!load_unw())
        return NL_UNWIND_SONAME " cannot be loaded";
    if (!(address_space = unw.unw_create_addr_space(&accessors, 0)))
        return "out of memory";
    unw_cursor_t cursor; /* the first use sets libunwind up, which two threads must not do at once */
    unw.unw_init_remote(&cursor, address_space, &(cfi_query){0});
    return NULL;
}

static bool is_near(uint64_t value, uint64_t origin, int32_t *offset)
{
    *offset = (int32_t)(value - origin);
    return origin + (uint64_t)(int64_t)*offset == value;
}

static nl_cfa_base read_row(nl_cfi_row *row, uint64_t end, uint64_t returns_to, uint64_t frame_pointer)
{
    if (returns_to != end - sizeof returns_to + READ)
        return NL_NO_CFI;
    if (is_near(end, FRAME_POINTER + READ, &row->offset))
        return frame_pointer == FRAME_POINTER + READ ? NL_THROUGH_FRAME_POINTER : NL_NO_CFI;
    if (frame_pointer != FRAME_POINTER && !is_near(frame_pointer, end + READ, &row->saved_offset))
        return NL_NO_CFI;
    return is_near(end, STACK_POINTER, &row->offset)   ? NL_FROM_STACK_POINTER
           : is_near(end, FRAME_POINTER, &row->offset) ? NL_FROM_FRAME_POINTER
                                                       : NL_NO_CFI;
}

/* `token` holds one address, and gets the range of the row that has it. */
static int widen_range(void *token, void *state, size_t state_bytes, unw_word_t start, unw_word_t end)
{
    (void)state, (void)state_bytes;
    nl_code_range *range = token;
    if (range->start >= end)
        return 0;
    if (range->start >= start)
        *range = (nl_code_range){.start = start, .end = end};
    return -UNW_ESTOPUNWIND;
}

nl_cfi_row nl_cfi_query(const nl_library *library, uintptr_t address, nl_code_range *range)
{
    if (range)
        *range = (nl_code_range){.start = address, .end = address + 1};
    if (!address_space)
        return (nl_cfi_row){0};
    cfi_query query = {.library = library, .address = address};
    unw_cursor_t cursor;
    unw_word_t end, returns_to, frame_pointer;
    int status = unw.unw_init_remote(&cursor, address_space, &query) < 0 ? -1 : unw.unw_step(&cursor);
    nl_cfi_row row = {.from_start = query.function ? (uint32_t)(address - query.function) : 0};
    if (!query.function || status < 0) /* without a table, libunwind guesses */
        return row;
    if (status == 0)
        row.kind = NL_OUTERMOST;
    else if (!unw.unw_get_reg(&cursor, UNW_X86_64_RSP, &end) &&
             !unw.unw_get_reg(&cursor, UNW_X86_64_RIP, &returns_to) &&
             !unw.unw_get_reg(&cursor, UNW_X86_64_RBP, &frame_pointer))
        row.kind = read_row(&row, end, returns_to, frame_pointer);
    if (range && unw.unw_init_remote(&cursor, address_space, &query) == 0)
        unw.unw_reg_states_iterate(&cursor, widen_range, range);
    return row;
}
