/* The bytes that Kokkos holds in each memory space, as a gauge. */
#pragma once

#include <stdint.h>

/* As Kokkos passes it. A name that fills it has no end. */
typedef struct {
    char name[64];
} nl_kokkos_space;

void nl_kokkos_space_change(const nl_kokkos_space *space, int64_t bytes);
