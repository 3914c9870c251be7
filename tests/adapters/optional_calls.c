/* Finds out whether its MPI has a function, in the two ways that programs do, and prints the answers. */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

/* Only Open MPI 4 has the first, and it lacks the second. */
extern int MPIX_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request *request) __attribute__((weak));
extern int MPI_Barrier_init(MPI_Comm comm, MPI_Info info, MPI_Request *request) __attribute__((weak));

int main(void)
{
    MPI_Init(NULL, NULL);
    printf("%d %d %d %d\n", MPIX_Barrier_init != NULL, MPI_Barrier_init != NULL,
           dlsym(RTLD_DEFAULT, "MPIX_Barrier_init") != NULL, dlsym(RTLD_DEFAULT, "MPI_Barrier_init") != NULL);
    return MPI_Finalize();
}
