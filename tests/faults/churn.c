/* `churn WITNESS KILL_US [forks]`: two threads make new names, paths, amounts and loops without end, from before init
 * on. The file WITNESS counts each one's finished calls of events named "leaf N", and then says whether init has
 * returned. SIGKILL comes KILL_US microseconds after the start of init. With `forks`, the main thread forks children
 * that try to record, and then ends well. */
#include <fcntl.h>
#include <nestlog.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 2, FANOUT = 50, MOST_BRANCHES = 400, CHILDREN = 200 };

static struct {
    _Atomic uint64_t calls[THREADS], is_started;
} * witness;

static nestlog_id numbered(const char *word, uint64_t number)
{
    char name[200];
    snprintf(name, sizeof name, "%s %-100llu", word, (unsigned long long)number);
    return nestlog_event(name);
}

static void run_branch(int thread, uint64_t number)
{
    nestlog_id branch = numbered("branch", number % MOST_BRANCHES);
    char text[32];
    snprintf(text, sizeof text, "metric %d", (int)(number % MOST_BRANCHES));
    nestlog_metric metric = nestlog_counter(number < 20 ? text : "metric", "B");
    nestlog_set_metadata("branch", text);
    nestlog_begin(branch);
    for (uint64_t i = 0; i < FANOUT; i++) {
        nestlog_iteration();
        nestlog_id leaf = numbered("leaf", (number % MOST_BRANCHES) * 7 + i);
        nestlog_begin(leaf);
        nestlog_add(metric, 1);
        nestlog_end(leaf);
        witness->calls[thread]++;
    }
    nestlog_end(branch);
}

static void *work(void *unused)
{
    for (uint64_t number = 0;; number++)
        run_branch(1, number);
    return unused;
}

static void die_after(long microseconds)
{
    timer_t timer;
    struct itimerspec when = {.it_value = {microseconds / 1000000, microseconds % 1000000 * 1000}};
    if (timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL},
                     &timer) ||
        timer_settime(timer, 0, &when, NULL))
        exit(2);
}

static int fork_children(void)
{
    for (int i = 0, status; i < CHILDREN; i++) {
        if (fork() == 0) {
            NESTLOG_SCOPE("in a child");
            nestlog_add(nestlog_counter("in a child", NULL), 1);
            nestlog_set_metadata("in a child", "yes");
            nestlog_reset();
            exit(nestlog_finalize());
        }
        if (wait(&status) < 0 || status != 0)
            return 1;
    }
    return nestlog_finalize();
}

int main(int argc, char **argv)
{
    int file = argc >= 3 ? open(argv[1], O_RDWR | O_CREAT, 0600) : -1;
    if (file < 0 || ftruncate(file, sizeof *witness) != 0 ||
        (witness = mmap(NULL, sizeof *witness, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        return 2;
    run_branch(0, 0);
    pthread_t worker;
    pthread_create(&worker, NULL, work, NULL);
    die_after(strtol(argv[2], NULL, 10));
    if (nestlog_init(MPI_COMM_NULL) != NESTLOG_OK)
        return 1;
    witness->is_started = 1;
    if (argc > 3)
        return fork_children();
    for (uint64_t number = 1;; number++)
        run_branch(0, number);
}
