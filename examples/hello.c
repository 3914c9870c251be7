#include <nestlog.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    nestlog_init(MPI_COMM_WORLD);
    for (int step = 0; step < 10; step++) {
        NESTLOG_SCOPE("step");
        usleep(1000);
    }
    return MPI_Finalize(); /* prints the tree */
}
