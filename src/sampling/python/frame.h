/* A Python frame is one word, which stands among the addresses of a stack. No address has its top bit. */
#pragma once

#include "base/buffer.h"
#include "sampling/python/code_table.h"

/* The line is that of `instruction` in `code`. `function` gives the name: it differs for a comprehension, and is 0
 * for the function that began the open event, which gets a line and no node. Both are indices of the code table. */
typedef struct {
    uint32_t function, code, instruction;
} nl_python_frame;

#define NL_PYTHON_FRAME (UINT64_C(1) << 63)
#define NL_FRAME_PART ((UINT32_C(1) << NL_CODE_INDEX_BITS) - 1)

/* Where native frames are missing below Python's. */
#define NL_MISSING_FRAMES UINT64_C(1)

static inline uintptr_t nl_python_frame_pack(nl_python_frame frame)
{
    uint64_t indices = (uint64_t)frame.function << NL_CODE_INDEX_BITS | frame.code;
    return NL_PYTHON_FRAME | indices << NL_CODE_INDEX_BITS | frame.instruction;
}

static inline nl_python_frame nl_python_frame_unpack(uintptr_t word)
{
    return (nl_python_frame){.function = word >> 2 * NL_CODE_INDEX_BITS & NL_FRAME_PART,
                             .code = word >> NL_CODE_INDEX_BITS & NL_FRAME_PART,
                             .instruction = word & NL_FRAME_PART};
}

static inline bool nl_is_python_frame(uintptr_t word)
{
    return word & NL_PYTHON_FRAME;
}

static inline const char *nl_python_module_of(uintptr_t word)
{
    return nl_code_table_at(nl_python_frame_unpack(word).code)->data;
}

static inline const char *nl_python_file_of(uintptr_t word)
{
    return nl_code_file(nl_code_table_at(nl_python_frame_unpack(word).code));
}

/* These two are not for a signal handler. The first adds its text as an address (rawdata/address.h). */
void nl_add_python_address(nl_string *text, uintptr_t word);
bool nl_is_in_standard_library(uintptr_t word);
