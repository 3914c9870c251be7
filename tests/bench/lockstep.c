/* All ranks work and wait in turn, changing at the same instants of the real-time clock. So the moments at which they
 * seem to differ tell how far their timelines are from being aligned. */
#include <nestlog.h>
#include <time.h>

enum { PHASES = 100, PHASE_NS = 10000000, SECOND_NS = 1000000000 };

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    nestlog_id phases[] = {nestlog_event("work"), nestlog_register(NESTLOG_EVENT, "rest", 4, "wait")};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long due_ns = (long long)now.tv_sec * SECOND_NS + now.tv_nsec;
    MPI_Allreduce(MPI_IN_PLACE, &due_ns, 1, MPI_LONG_LONG, MPI_MAX, MPI_COMM_WORLD);
    for (int phase = 0; phase < PHASES; phase++) {
        due_ns += PHASE_NS;
        nestlog_begin(phases[phase % 2]);
        clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME,
                        &(struct timespec){.tv_sec = due_ns / SECOND_NS, .tv_nsec = due_ns % SECOND_NS}, NULL);
        nestlog_end(phases[phase % 2]);
    }
    return MPI_Finalize();
}
