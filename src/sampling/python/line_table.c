#include "sampling/python/line_table.h"

#include <stdbool.h>

/* Each pair has the length of a range in bytes, and the change of the line at its start. */
static int32_t find_in_pairs(const uint8_t *at, const uint8_t *end, uint32_t instruction)
{
    enum { NO_LINE = -128, INSTRUCTION_BYTES = 2 };
    int32_t line = 0;
    for (uint32_t start = 0; end - at >= 2 && start <= instruction * INSTRUCTION_BYTES; at += 2) {
        line += (int8_t)at[1] == NO_LINE ? 0 : (int8_t)at[1];
        start += at[0];
    }
    return line;
}

/* Six bits in each byte, the lowest first, and the very lowest is the sign. */
static int32_t read_signed(const uint8_t *at, const uint8_t *end)
{
    enum { BITS = 6, HAS_MORE = 1 << BITS, MOST_BITS = 24 };
    uint32_t value = 0;
    bool has_more = true;
    for (int shift = 0; has_more && at < end && shift < MOST_BITS; shift += BITS, at++) {
        value |= (uint32_t)(*at % HAS_MORE) << shift;
        has_more = *at & HAS_MORE;
    }
    return value % 2 ? -(int32_t)(value / 2) : (int32_t)(value / 2);
}

/* Only an entry's first byte has the top bit. It holds the entry's form and its number of instructions. */
static int32_t find_in_locations(const uint8_t *at, const uint8_t *end, uint32_t instruction)
{
    enum { STARTS_ENTRY = 0x80, SAME_LINE = 10, TWO_LINES_ON = 12, NO_LOCATION = 15 };
    uint32_t line = 0;
    for (uint32_t start = 0; at < end && start <= instruction; at++) {
        if (!(*at & STARTS_ENTRY))
            continue;
        int form = *at >> 3 & 15;
        if (form >= SAME_LINE && form != NO_LOCATION)
            line += (uint32_t)(form <= TWO_LINES_ON ? form - SAME_LINE : read_signed(at + 1, end));
        start += (*at & 7) + 1u;
    }
    return (int32_t)line;
}

int32_t nl_python_line_offset(int minor, const uint8_t *table, size_t bytes, uint32_t instruction)
{
    return (minor == 10 ? find_in_pairs : find_in_locations)(table, table + bytes, instruction);
}
