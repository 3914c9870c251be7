/* Does what other libraries do with MPI, beside nestlog. The argument says what. */
#include <nestlog.h>
#include <stdio.h>
#include <string.h>

static int copies, deletions;

static int count_copy(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *is_copied)
{
    (void)comm, (void)key, (void)extra;
    *(void **)copy = value;
    copies += *is_copied = 1;
    return MPI_SUCCESS;
}

static int count_deletion(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    deletions++;
    return MPI_SUCCESS;
}

static void attributes(void)
{
    int key;
    MPI_Comm_create_keyval(count_copy, count_deletion, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_WORLD, key, NULL);
    nestlog_init(MPI_COMM_WORLD);
    nestlog_view(MPI_COMM_WORLD, "none");
    nestlog_finalize();
    printf("%d copies, %d deletions\n", copies, deletions);
}

/* As HDF5 closes a parallel file that was left open. */
static int close_together(MPI_Comm comm, int key, void *value, void *extra)
{
    (void)comm, (void)key, (void)value, (void)extra;
    fputs("hook\n", stdout); /* in one write: MPICH turns buffering off, and the lines of two ranks would mix */
    return MPI_Barrier(MPI_COMM_WORLD);
}

static void hooks(void)
{
    int key, rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, close_together, &key, NULL);
    if (rank == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    nestlog_init(MPI_COMM_WORLD);
    if (rank != 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static void spawn(char *program)
{
    MPI_Comm parent, between, all;
    MPI_Comm_get_parent(&parent);
    if ((between = parent) == MPI_COMM_NULL)
        MPI_Comm_spawn(program, (char *[]){"spawn", NULL}, 1, MPI_INFO_NULL, 0, MPI_COMM_WORLD, &between,
                       MPI_ERRCODES_IGNORE);
    MPI_Intercomm_merge(between, parent != MPI_COMM_NULL, &all);
    printf("init %d\n", nestlog_init(all));
    nestlog_finalize();
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&between);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    if (strcmp(argv[1], "attributes") == 0)
        attributes();
    else if (strcmp(argv[1], "hooks") == 0)
        hooks();
    else
        spawn(argv[0]);
    return MPI_Finalize();
}
