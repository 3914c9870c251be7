/* The workloads that nestlog and PETSc's nested log both run; built once for each. It prints what it measured.
 *
 *     side_by_side pairs             the floor, a pair among 8 siblings, and a pair among 10,000 paths, in ns
 *     side_by_side report N FILE     from the view call to the closed XML file, for 10 x N x 100 paths, in ns
 */
#ifdef WITH_PETSC
#include "logger_petsc.h"
#else
#include "logger_nestlog.h"
#endif

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "timing.h"

enum { OUTER = 10, MOST_MIDDLE = 1000, INNER = 100, SIBLINGS = 8, ROUNDS = 200 };

static logger_event outer[OUTER], middle[MOST_MIDDLE], inner[INNER];

static void register_events(logger_event *events, int count, const char *level)
{
    for (int i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%s %d", level, i);
        events[i] = logger_register(name);
    }
}

static void visit_tree(int leaves)
{
    for (int i = 0; i < OUTER; i++) {
        logger_begin(outer[i]);
        for (int j = 0; j < leaves / OUTER / INNER; j++) {
            logger_begin(middle[j]);
            for (int k = 0; k < INNER; k++) {
                logger_begin(inner[k]);
                logger_end(inner[k]);
            }
            logger_end(middle[j]);
        }
        logger_end(outer[i]);
    }
}

static void visit_siblings(int repeats)
{
    for (int level = 0; level < 3; level++)
        logger_begin(outer[level]);
    for (int i = 0; i < repeats; i++) {
        logger_begin(inner[i % SIBLINGS]);
        logger_end(inner[i % SIBLINGS]);
    }
    for (int level = 2; level >= 0; level--)
        logger_end(outer[level]);
}

static void time_pairs(void)
{
    enum { LEAVES = OUTER * 10 * INNER };
    workload loads[] = {{"floor", run_floor}, {"siblings", visit_siblings}, {"tree", visit_tree}};
    measure(loads, 3, LEAVES, ROUNDS);
    double pairs_per_leaf = (LEAVES + OUTER * 10.0 + OUTER) / LEAVES;
    printf("%f %f %f\n", loads[0].best_ns, loads[1].best_ns, loads[2].best_ns / pairs_per_leaf);
}

/* One report a process, as in a real run: a second would find its memory warm. */
static int time_report(int width, const char *path)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int visit = 0; visit < 3; visit++)
        visit_tree(OUTER * width * INNER);
    MPI_Barrier(MPI_COMM_WORLD);
    double start = now_ns();
    int failed = logger_write_xml(path);
    if (rank == 0)
        printf("%f\n", now_ns() - start);
    return failed;
}

int main(int argc, char **argv)
{
    bool is_report = argc == 4 && strcmp(argv[1], "report") == 0;
    int width = is_report ? atoi(argv[2]) : 10;
    if (width < 1 || width > MOST_MIDDLE || logger_start())
        return 2;
    register_events(outer, OUTER, "outer");
    register_events(middle, width, "middle");
    register_events(inner, INNER, "inner");
    if (!is_report)
        time_pairs();
    else if (time_report(width, argv[3]))
        return 1;
    return logger_stop();
}
