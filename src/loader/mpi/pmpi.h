/* The MPI calls that we make for ourselves, bound to the program's own library while it runs. What includes this is
 * compiled once for each family, with that family's mpi.h, and is linked to no MPI.
 * They are all PMPI_ calls, so that no tool counts our traffic as the program's. */
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "loader/family.h"

/* Open MPI 6 defines the macro in the header of its own ABI too, as -1. */
#if defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0
#define NL_HAS_STANDARD_ABI
#endif

/* clang-format off */
#define NL_PMPI_FUNCTIONS(X) \
    X(Abort) X(Allreduce) X(Barrier) X(Bcast) X(Cart_shift) X(Cartdim_get) X(Comm_create_group) \
    X(Comm_create_keyval) X(Comm_free) X(Comm_free_keyval) X(Comm_get_attr) X(Comm_group) X(Comm_rank) \
    X(Comm_remote_group) X(Comm_set_attr) \
    X(Comm_set_errhandler) X(Comm_size) X(Comm_split) X(Comm_test_inter) X(Dist_graph_neighbors) \
    X(Dist_graph_neighbors_count) X(Error_string) X(Finalized) X(Get_count) X(Get_elements_x) \
    X(Graph_neighbors_count) X(Group_difference) X(Group_free) X(Group_size) X(Group_translate_ranks) X(Initialized) \
    X(Query_thread) X(Recv) X(Send) X(Test_cancelled) X(Topo_test) X(Type_size_x) X(Win_create_keyval) \
    X(Win_get_attr) X(Win_get_group) X(Win_set_attr)
/* clang-format on */

/* Open MPI's predefined handles are the addresses of its variables. One that is used and not listed does not compile.
 */
#if defined(OPEN_MPI) && !defined(NL_HAS_STANDARD_ABI) && !defined(NL_IS_STATIC)
#define NL_PMPI_OBJECTS(X)    \
    X(ompi_mpi_byte)          \
    X(ompi_mpi_char)          \
    X(ompi_mpi_comm_null)     \
    X(ompi_mpi_comm_self)     \
    X(ompi_mpi_comm_world)    \
    X(ompi_mpi_datatype_null) \
    X(ompi_mpi_double)        \
    X(ompi_mpi_errors_return) \
    X(ompi_mpi_float)         \
    X(ompi_mpi_group_empty)   \
    X(ompi_mpi_int)           \
    X(ompi_mpi_int64_t)       \
    X(ompi_mpi_long)          \
    X(ompi_mpi_long_long_int) \
    X(ompi_mpi_op_min)        \
    X(ompi_mpi_op_no_op)      \
    X(ompi_mpi_win_null)      \
    X(ompi_mpi_op_replace) X(ompi_mpi_uint64_t) X(ompi_mpi_unsigned) X(ompi_mpi_unsigned_long) X(ompi_request_null)
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, object) ((type)nl_pmpi.object)
#else
#define NL_PMPI_OBJECTS(X)
#endif

/* The library holds several families, so what they share between files has the family's word in its name. */
#define NL_JOIN_NOW(name, word) name##_##word
#define NL_JOIN(name, word) NL_JOIN_NOW(name, word)
#define nl_pmpi NL_JOIN(nl_pmpi, NL_FAMILY_WORD)
#define nl_pmpi_bind NL_JOIN(nl_pmpi_bind, NL_FAMILY_WORD)
#define nl_pmpi_holds_all NL_JOIN(nl_pmpi_holds_all, NL_FAMILY_WORD)
#define nl_pmpi_hook_finalize NL_JOIN(nl_pmpi_hook_finalize, NL_FAMILY_WORD)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* MPI 4.1 prefers forms that MPI 3 lacks */
typedef struct {
#define NL_FUNCTION_MEMBER(name) __typeof__(PMPI_##name) *name;
    NL_PMPI_FUNCTIONS(NL_FUNCTION_MEMBER)
#define NL_OBJECT_MEMBER(name) void *name;
    NL_PMPI_OBJECTS(NL_OBJECT_MEMBER)
} nl_pmpi_table;
#pragma GCC diagnostic pop

extern __attribute__((visibility("hidden"))) nl_pmpi_table nl_pmpi;

/* False if that MPI lacks something. */
bool nl_pmpi_bind(const nl_mpi *mpi);

/* Whether every process of `part` is in `whole`. Local. */
bool nl_pmpi_holds_all(MPI_Comm whole, MPI_Comm part);

/* Has MPI_Finalize call `hook` while everything still works, before the hooks that were set earlier. An MPI code. */
int nl_pmpi_hook_finalize(void (*hook)(void));

/* A callback for keyvals, in place of Open MPI's, which we are not linked to. */
static inline int nl_never_copy(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *is_copied)
{
    (void)comm, (void)key, (void)extra, (void)value, (void)copy;
    *is_copied = 0;
    return MPI_SUCCESS;
}
