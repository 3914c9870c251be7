/* Opens and closes two libraries in turn, each of which makes 750 MPI calls. */
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char **argv)
{
    static const char *const names[] = {"plug_a", "plug_b"};
    int calls = 0;
    MPI_Init(&argc, &argv);
    for (int turn = 0; turn < 150; turn++) {
        void *library = dlopen(argv[1 + turn % 2], RTLD_NOW);
        int (*call)(void) = __extension__(int (*)(void)) dlsym(library, names[turn % 2]);
        for (int i = 0; i < 10; i++)
            calls += call();
        dlclose(library);
    }
    MPI_Finalize();
    return calls != 1500;
}
