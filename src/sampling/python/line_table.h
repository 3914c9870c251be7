/* Python's table from instructions to lines, in the form of 3.10 and in that of later versions. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* How many lines after its code's first the instruction is. One that has no line takes that of the one before. The
 * table may be any bytes. */
int32_t nl_python_line_offset(int minor, const uint8_t *table, size_t bytes, uint32_t instruction);
