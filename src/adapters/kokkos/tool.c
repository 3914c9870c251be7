/* A tool for Kokkos, which looks these functions up by name. Their types have been the same since Kokkos 3.0, so this
 * needs none of its headers. */
#include <nestlog/adapter.h>
#include <string.h>

#include "adapters/kokkos/names.h"
#include "adapters/kokkos/spaces.h"
#include "adapters/shared/open_events.h"
#include "base/debug.h"
#include "loader/export.h"

/* The program may never start MPI. */
NL_EXPORT void kokkosp_init_library(int position, uint64_t version, uint32_t device_count, void *devices)
{
    (void)position, (void)version, (void)device_count, (void)devices;
    nl_debug("the Kokkos adapter has attached");
    nestlog_init_without_mpi();
}

/* --- Kernels and fences: Kokkos keeps a token for the end --- */

static void begin(nestlog_id id, uint64_t *token)
{
    *token = (uint64_t)id;
    if (id)
        nestlog_begin(id);
}

static void end(uint64_t token)
{
    if (token)
        nestlog_end((nestlog_id)token);
}

#define BRACKETS(what, event_of)                                                            \
    NL_EXPORT void kokkosp_begin_##what(const char *name, uint32_t device, uint64_t *token) \
    {                                                                                       \
        (void)device;                                                                       \
        begin(event_of(name), token);                                                       \
    }                                                                                       \
    NL_EXPORT void kokkosp_end_##what(uint64_t token)                                       \
    {                                                                                       \
        end(token);                                                                         \
    }

/* Kokkos fences around each kernel for a tool's sake, so that the kernel's event has its time on the device. */
static nestlog_id fence_event(const char *name)
{
    return strstr(name, "Profile Tool Fence") ? 0 : nl_kokkos_event(name);
}

BRACKETS(parallel_for, nl_kokkos_kernel)
BRACKETS(parallel_reduce, nl_kokkos_kernel)
BRACKETS(parallel_scan, nl_kokkos_kernel)
BRACKETS(fence, fence_event)

/* --- Regions and copies: their ends say nothing of which --- */

NL_EXPORT void kokkosp_push_profile_region(const char *name)
{
    nl_open_event(nl_kokkos_region(name), 0);
}

/* A region may have begun before Kokkos was initialized, and so unseen. */
NL_EXPORT void kokkosp_pop_profile_region(void)
{
    nl_close_event(0);
}

NL_EXPORT void kokkosp_begin_deep_copy(nl_kokkos_space to, const char *target, const void *target_address,
                                       nl_kokkos_space from, const char *source, const void *source_address,
                                       uint64_t bytes)
{
    (void)target, (void)target_address, (void)source, (void)source_address;
    nl_open_event(nl_kokkos_copy(&from, &to), 0);
    static _Atomic nestlog_metric copied;
    if (!copied)
        copied = nestlog_counter("kokkos/bytes_copied", "B");
    nestlog_add(copied, (double)bytes);
}

NL_EXPORT void kokkosp_end_deep_copy(void)
{
    nl_close_event(0);
}

/* --- Memory --- */

NL_EXPORT void kokkosp_allocate_data(nl_kokkos_space space, const char *label, const void *address, uint64_t bytes)
{
    (void)label, (void)address;
    nl_kokkos_space_change(&space, (int64_t)bytes);
}

NL_EXPORT void kokkosp_deallocate_data(nl_kokkos_space space, const char *label, const void *address, uint64_t bytes)
{
    (void)label, (void)address;
    nl_kokkos_space_change(&space, -(int64_t)bytes);
}
