/* The sizes of datatypes, of which the common ones are known without a call of MPI. */
#pragma once

#include "adapters/mpi/binding.h"

enum { NL_KNOWN_TYPES = 128 };

/* Predefined types only, whose handles never come to mean another. Written before any wrapper reads it. */
extern struct nl_known_type {
    MPI_Datatype type;
    MPI_Count size;
} nl_known_types[NL_KNOWN_TYPES];

void nl_sizes_learn(void);

static inline struct nl_known_type *nl_slot_of_type(MPI_Datatype type)
{
    return &nl_known_types[nl_handle_hash((uintptr_t)type) % NL_KNOWN_TYPES];
}

/* With a count of 0, the type may be anything. */
static inline MPI_Count nl_bytes(MPI_Count count, MPI_Datatype type)
{
    const struct nl_known_type *known = nl_slot_of_type(type);
    if (known->type == type)
        return count * known->size;
    MPI_Count size = 0;
    if (count > 0 && type && type != MPI_DATATYPE_NULL) /* the call itself is to report those */
        nl_pmpi.Type_size_x(type, &size);
    return count * size;
}
