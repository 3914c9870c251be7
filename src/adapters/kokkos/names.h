/* From the labels of Kokkos to events. All but regions are of the category "kokkos". */
#pragma once

#include <nestlog/record.h>

#include "adapters/kokkos/spaces.h"

nestlog_id nl_kokkos_region(const char *name);
nestlog_id nl_kokkos_event(const char *name);

/* A kernel without a label comes as the type of its functor, and of its tag after a slash. Before Kokkos 4.5 they are
 * mangled. */
nestlog_id nl_kokkos_kernel(const char *label);

nestlog_id nl_kokkos_copy(const nl_kokkos_space *from, const nl_kokkos_space *to);
