/* A tool for Kokkos, which looks these functions up by name. Their types have been the same since Kokkos 3.0, so this
 * needs none of its headers. */
#include <nestlog/adapter.h>

#include "adapters/kokkos/names.h"
#include "adapters/kokkos/spaces.h"
#include "adapters/shared/open_events.h"
#include "base/debug.h"
#include "base/private_api.h"
#include "loader/export.h"

/* The program may never start MPI. */
NL_EXPORT void kokkosp_init_library(int position, uint64_t version, uint32_t device_count, void *devices)
{
    (void)position, (void)version, (void)device_count, (void)devices;
    nl_debug("the Kokkos adapter has attached");
    nestlog_init_without_mpi();
}

/* Unless a tool declines, Kokkos fences around every kernel and region. That ends all overlap on a device, and never
 * returns if it is inside a kernel. The first member of the settings asks for it. */
NL_EXPORT void kokkosp_request_tool_settings(uint32_t count, bool *settings)
{
    if (count)
        settings[0] = false;
}

/* --- Kernels and fences: Kokkos keeps a token for the end --- */

/* The top byte of a device's id is its back end, and these run on the host: Serial, OpenMP, HPX and Threads. */
static bool is_on_host(uint32_t device)
{
    uint32_t type = device >> 24;
    return type <= 1 || type == 5 || type == 6;
}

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

#define KERNEL(pattern)                                                                        \
    NL_EXPORT void kokkosp_begin_##pattern(const char *name, uint32_t device, uint64_t *token) \
    {                                                                                          \
        begin(nl_kokkos_kernel(name), token);                                                  \
        nestlog_private_enter_kernel(!is_on_host(device));                                     \
    }                                                                                          \
    NL_EXPORT void kokkosp_end_##pattern(uint64_t token)                                       \
    {                                                                                          \
        nestlog_private_leave_kernel();                                                        \
        end(token);                                                                            \
    }

KERNEL(parallel_for)
KERNEL(parallel_reduce)
KERNEL(parallel_scan)

NL_EXPORT void kokkosp_begin_fence(const char *name, uint32_t device, uint64_t *token)
{
    (void)device;
    begin(nl_kokkos_event(name), token);
}

NL_EXPORT void kokkosp_end_fence(uint64_t token)
{
    end(token);
}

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
