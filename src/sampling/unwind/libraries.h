/* The executable and its libraries, in a list of our own that a signal handler may read without the loader's lock. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    NL_PROGRAMS_CODE,
    NL_C_LIBRARY,
    NL_MPI_LIBRARY,
    NL_OPENMP_RUNTIME,
    NL_OUR_HOOK,    /* of NL_PASSES_ON */
    NL_OUR_ADAPTER, /* passes calls on, so frames below it may be the program's again */
    NL_OUR_LIBRARY
} nl_library_role;

/* For a function of ours that stands between the program and one that it calls. Stacks are shown without it. */
#define NL_PASSES_ON __attribute__((section("nl_hooks")))

/* Whether its frames are passed over where they stand between others. So the threads of a region have the same paths.
 */
static inline bool nl_is_left_out_of_stacks(nl_library_role role)
{
    return role == NL_OPENMP_RUNTIME || role == NL_OUR_HOOK || role == NL_OUR_ADAPTER;
}

enum { NL_BUILD_ID_DIGITS = 64 };

/* It never changes or goes away, but for `seen`. */
typedef struct {
    uintptr_t base, code_start, code_end;
    uintptr_t table_base, table; /* of .eh_frame_hdr: what its entries are relative to, and the first; or 0 */
    uint32_t table_entries;
    nl_library_role role;
    bool is_executable, is_vdso, is_part_of_python;
    char *path;
    char build_id[NL_BUILD_ID_DIGITS + 1]; /* in hexadecimal, or "-" */
    _Atomic uint64_t seen;                 /* the loader's count of changes when it was last there */
} nl_library;

/* Catches up with the loader. Not for a signal handler. */
void nl_libraries_refresh(void);

/* Grows when a library is unloaded, after which whatever is known of an address may be wrong. */
extern _Atomic uint64_t nl_libraries_unloaded;

/* Whose code is at this address, as of the last refresh; or NULL. */
const nl_library *nl_library_of(uintptr_t address);

/* Code that is in no library counts as the program's. */
nl_library_role nl_role_at(uintptr_t address);
