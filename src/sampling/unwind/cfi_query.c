/* libunwind can unwind a frame, but has no call that returns a CFI row. So we have it unwind one frame of a fake
 * process, and work out the row from the result. In that process each register holds a tag that says which it is, and
 * each word of the stack holds its own address plus a tag.
 *
 * libunwind thus never sees the real stack, never calls the loader, and reads the real tables only by nl_safe_read. */
#include <stddef.h>
#include <string.h>

#include "arch/arch.h"
#include "loader/on_demand.h"
#include "sampling/unwind/cfi.h"
#include "sampling/unwind/safe_read.h"

#include NL_UNW_HEADER

/* Part of its interface for debuggers, which its header leaves out. */
#define search_unwind_table UNW_OBJ(dwarf_search_unwind_table)
int search_unwind_table(unw_addr_space_t space, unw_word_t address, unw_dyn_info_t *table, unw_proc_info_t *function,
                        int wants_rules, void *context);

#define FUNCTIONS(X)         \
    X(unw_create_addr_space) \
    X(unw_init_remote) X(unw_reg_states_iterate) X(unw_apply_reg_state) X(unw_get_reg) X(search_unwind_table)

/* Never the program's copy, and never visible to it: libunwind also has functions that would take over C++'s
 * exceptions.
 */
NL_ON_DEMAND(unw, NL_UNWIND_SONAME, NL_PRIVATE_COPY, FUNCTIONS)
static unw_addr_space_t address_space;

/* No real address has the top bit. Reading at a made-up one gives that address plus READ. */
#define MADE_UP(tag) (UINT64_C(tag) << 56 | UINT64_C(1) << 40)
#define STACK_POINTER MADE_UP(0x81)
#define FRAME_POINTER MADE_UP(0x82)
#define LINK MADE_UP(0x83)
#define OTHER_REGISTER MADE_UP(0x84)
#define READ (UINT64_C(8) << 56)

enum { MOST_READS = 1 << 20 }; /* so that a damaged table does not hold the thread for long */
enum { MOST_SIGNINGS = 64 };   /* in one function, which has one for each way in or out */

typedef struct {
    const nl_library *library;
    uintptr_t address, function;
    unw_cursor_t cursor;
    nl_cfi_row row;
    nl_code_range range;
    uint32_t reads;
    unw_word_t last_read;
    uint32_t blanked[MOST_SIGNINGS], blanked_count, next_blanked; /* the numbers of the reads that are to give 0 */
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
    if (query->next_blanked < query->blanked_count && query->blanked[query->next_blanked] == query->reads) {
        query->next_blanked++;
        *value = 0;
    }
    query->last_read = is_read ? *value : 0;
    return is_read ? 0 : -UNW_EINVAL;
}

static int read_register(unw_addr_space_t space, unw_regnum_t which, unw_word_t *value, int is_write, void *context)
{
    (void)space, (void)is_write;
    *value = which == NL_UNW_CODE            ? ((const cfi_query *)context)->address
             : which == NL_UNW_STACK_POINTER ? STACK_POINTER
             : which == NL_UNW_FRAME_POINTER ? FRAME_POINTER
             : which == NL_UNW_LINK          ? LINK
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
    cfi_query first = {0}; /* the first use sets libunwind up, which two threads must not do at once */
    unw.unw_init_remote(&first.cursor, address_space, &first);
    return NULL;
}

static bool is_near(uint64_t value, uint64_t origin, int32_t *offset)
{
    *offset = (int32_t)(value - origin);
    return origin + (uint64_t)(int64_t)*offset == value;
}

static nl_cfa_base read_row(nl_cfi_row *row, uint64_t end, uint64_t returns_to, uint64_t frame_pointer)
{
    if (returns_to != LINK && !is_near(returns_to, end + READ, &row->return_offset))
        return NL_NO_CFI;
    if (is_near(end, FRAME_POINTER + READ, &row->offset))
        return frame_pointer == FRAME_POINTER + READ ? NL_THROUGH_FRAME_POINTER : NL_NO_CFI;
    if (frame_pointer != FRAME_POINTER && !is_near(frame_pointer, end + READ, &row->saved_offset))
        return NL_NO_CFI;
    return is_near(end, STACK_POINTER, &row->offset)   ? NL_FROM_STACK_POINTER
           : is_near(end, FRAME_POINTER, &row->offset) ? NL_FROM_FRAME_POINTER
                                                       : NL_NO_CFI;
}

/* It gets each row of the function in turn, and stops at that of the address. */
static int apply_row(void *context, void *rules, size_t rules_bytes, unw_word_t start, unw_word_t end)
{
    (void)rules_bytes;
    cfi_query *query = context;
    if (query->address >= end)
        return 0;
    query->range = (nl_code_range){.start = start, .end = end};
    unw_word_t frame_end, returns_to, frame_pointer;
    int status = unw.unw_apply_reg_state(&query->cursor, rules);
    if (status == 0)
        query->row.kind = NL_OUTERMOST;
    else if (status > 0 && !unw.unw_get_reg(&query->cursor, NL_UNW_STACK_POINTER, &frame_end) &&
             !unw.unw_get_reg(&query->cursor, UNW_REG_IP, &returns_to) &&
             !unw.unw_get_reg(&query->cursor, NL_UNW_FRAME_POINTER, &frame_pointer))
        query->row.kind = read_row(&query->row, frame_end, returns_to, frame_pointer);
    return -UNW_ESTOPUNWIND;
}

static int ask(cfi_query *query)
{
    query->reads = query->next_blanked = 0;
    int status = unw.unw_init_remote(&query->cursor, address_space, query);
    return status < 0 ? status : unw.unw_reg_states_iterate(&query->cursor, apply_row, query);
}

/* libunwind before 1.7 gives up at the opcode which says that the return address is signed. We remove any signature
 * anyway, so the question is asked again with DW_CFA_nop in its place. Those versions make one read for each byte,
 * so their last was the opcode's. */
static bool blank_signing_opcode(cfi_query *query)
{
    bool is_there = NL_UNW_SIGNING_OPCODE && memchr(&query->last_read, NL_UNW_SIGNING_OPCODE, sizeof query->last_read);
    if (!is_there || query->blanked_count == MOST_SIGNINGS)
        return false;
    query->blanked[query->blanked_count++] = query->reads;
    return true;
}

static bool is_in_stub(uintptr_t address, uint32_t *from_start)
{
    unsigned char code[2 * NL_STUB_BYTES] = {0};
    uintptr_t instruction = address - address % NL_CODE_ALIGNMENT;
    nl_safe_copy(code, instruction - NL_STUB_BYTES, sizeof code);
    for (uint32_t back = 0; back < NL_STUB_BYTES; back += NL_CODE_ALIGNMENT) {
        if (back < nl_decode_stub(code + NL_STUB_BYTES - back, instruction - back).bytes) {
            *from_start = (uint32_t)(address - instruction) + back;
            return true;
        }
    }
    return false;
}

/* Not every linker describes its stubs, nor every kernel the clocks of its vDSO. They leave the stack as the call did.
 */
static nl_cfi_row row_without_table(const nl_library *library, uintptr_t address)
{
    nl_cfi_row row = {.kind = NL_FROM_STACK_POINTER, .offset = NL_PUSHED_BY_CALL, .return_offset = -NL_PUSHED_BY_CALL};
    return (library->is_vdso && !library->table) || is_in_stub(address, &row.from_start) ? row : (nl_cfi_row){0};
}

nl_cfi_row nl_cfi_query(const nl_library *library, uintptr_t address, nl_code_range *range)
{
    cfi_query query = {.library = library, .address = address, .range = {.start = address, .end = address + 1}};
    while (address_space && ask(&query) == -UNW_EINVAL && blank_signing_opcode(&query))
        continue;
    if (range)
        *range = query.range;
    if (!query.function)
        return row_without_table(library, address);
    query.row.from_start = (uint32_t)(address - query.function);
    return query.row;
}
