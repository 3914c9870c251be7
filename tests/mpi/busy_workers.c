/* Takes views while workers record, then says how many calls they made in all. */
#include <nestlog.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { WORKERS = 3, VIEWS = 5, NAMES = 500 };

static nestlog_place place;
static atomic_long calls;
static atomic_bool is_over;

static void *work(void *unused)
{
    nestlog_attach(place);
    for (int i = 0; !is_over; i++) {
        char name[16];
        snprintf(name, sizeof name, "item %d", i % NAMES);
        NESTLOG_SCOPE("task");
        nestlog_iteration();
        nestlog_begin(nestlog_event(name));
        nestlog_flops(1);
        nestlog_end(nestlog_event(name));
        atomic_fetch_add_explicit(&calls, 1, memory_order_relaxed); /* so that it hides no race */
        sched_yield();
    }
    return unused;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    nestlog_init(MPI_COMM_WORLD);
    nestlog_begin(nestlog_event("pool"));
    place = nestlog_here();
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        pthread_create(&workers[i], NULL, work, NULL);
    for (int view = 0; view < VIEWS; view++) {
        while (calls < (view + 1) * 20)
            sched_yield();
        char outputs[32];
        snprintf(outputs, sizeof outputs, "%d.xml,%d.csv", view, view);
        nestlog_view(MPI_COMM_WORLD, outputs);
    }
    is_over = 1;
    for (int i = 0; i < WORKERS; i++)
        pthread_join(workers[i], NULL);
    nestlog_end(nestlog_event("pool"));
    printf("%ld\n", (long)calls);
    return MPI_Finalize();
}
