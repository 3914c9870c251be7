/* Stands for the Fortran library of Open MPI 6, whose routines take descriptors of their buffers and call PMPI. */
#include <mpi.h>

typedef struct {
    void *address;
} descriptor;

extern MPI_Fint mpi_fortran_in_place_;

static void gather(const descriptor *in, int count, const MPI_Fint *type, const MPI_Fint *comm, MPI_Fint *error)
{
    *error = PMPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, in->address, count, MPI_Type_f2c(*type), MPI_Comm_f2c(*comm));
}

#define ALLGATHER(name, count_type)                                                                          \
    void name(descriptor *out, count_type *out_count, MPI_Fint *out_type, descriptor *in, count_type *count, \
              MPI_Fint *type, MPI_Fint *comm, MPI_Fint *error)                                               \
    {                                                                                                        \
        (void)out, (void)out_count, (void)out_type;                                                          \
        gather(in, (int)*count, type, comm, error);                                                          \
    }

ALLGATHER(mpi_allgather_f08ts_, MPI_Fint)
ALLGATHER(mpi_allgather_fts_, MPI_Fint)
ALLGATHER(mpi_allgather_c_f08ts_, MPI_Count)

/* Each gathers 3 integers in place. */
void gather_in_each_form(void)
{
    MPI_Init(NULL, NULL);
    int numbers[3] = {0};
    descriptor in_place = {&mpi_fortran_in_place_}, in = {numbers};
    MPI_Fint type = MPI_Type_c2f(MPI_INT), comm = MPI_Comm_c2f(MPI_COMM_SELF), error;
    mpi_allgather_f08ts_(&in_place, &(MPI_Fint){0}, &type, &in, &(MPI_Fint){3}, &type, &comm, &error);
    mpi_allgather_fts_(&in_place, &(MPI_Fint){0}, &type, &in, &(MPI_Fint){3}, &type, &comm, &error);
    mpi_allgather_c_f08ts_(&in_place, &(MPI_Count){0}, &type, &in, &(MPI_Count){3}, &type, &comm, &error);
    MPI_Finalize();
}
