/* Allocates where a profiler might get in the way. It prints what a program could notice. */
#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <link.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 100000, THREADS = 3 };

static atomic_bool is_over;
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static void *early;

/* Each depth is a call stack of its own. */
static void churn(int depth) /* NOLINT(misc-no-recursion) */
{
    void *block = malloc(LARGE);
    if (depth)
        churn(depth - 1);
    free(block);
}

static int allocate_in_loader(struct dl_phdr_info *library, size_t size, void *depth)
{
    (void)library, (void)size;
    churn(*(int *)depth);
    return 1;
}

static void *work(void *may_hold_loader)
{
    for (int turn = 0; !is_over; turn = (turn + 1) % 40) {
        pthread_mutex_lock(&pool_lock);
        churn(turn % 3);
        pthread_mutex_unlock(&pool_lock);
        churn(turn);
        if (may_hold_loader)
            dl_iterate_phdr(allocate_in_loader, &turn);
        usleep(100);
    }
    return NULL;
}

static void beside_workers(void (*scene)(void), void *may_hold_loader)
{
    pthread_t workers[THREADS];
    is_over = false;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&workers[i], NULL, work, may_hold_loader);
    scene();
    is_over = true;
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i], NULL);
}

/* As a pool of threads does that is older than the profiler, whose own handlers then run outside these. */
static void lock_pool(void)
{
    pthread_mutex_lock(&pool_lock);
}

static void unlock_pool(void)
{
    churn(0);
    pthread_mutex_unlock(&pool_lock);
}

static void before_all_libraries(void)
{
    early = malloc(LARGE);
    pthread_atfork(lock_pool, unlock_pool, unlock_pool);
}
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = before_all_libraries;

static void forks(void)
{
    int sum = 0;
    for (int i = 0, status; i < 30; i++) {
        pid_t child = fork();
        if (!child) {
            churn(i);
            free(early);
            _exit(1);
        }
        sum += waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    }
    printf("%d children\n", sum);
}

static void loads(void)
{
    for (int i = 0; i < 30; i++) {
        void *library = dlopen("libanl.so.1", RTLD_LAZY);
        churn(i);
        if (library)
            dlclose(library);
    }
}

static atomic_int alarms;

static void on_alarm(int signal)
{
    (void)signal;
    munmap(mmap(NULL, LARGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), LARGE);
    alarms++;
}

static void signals(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval.tv_usec = 500, .it_value.tv_usec = 500}, NULL);
    for (int turn = 0; alarms < 200; turn++)
        churn(turn % 200);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

static void *keeps_its_state(void *unused)
{
    pthread_cancel(pthread_self()); /* which no allocation may act on */
    errno = EDOM;
    feclearexcept(FE_ALL_EXCEPT);
    churn(50);
    int found_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    printf("errno %d, flags %d\n", found_errno, fetestexcept(FE_ALL_EXCEPT));
    return unused;
}

static void on_a_small_stack(void)
{
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 32 << 10);
    if (pthread_create(&thread, &small, keeps_its_state, NULL) == 0)
        pthread_join(thread, NULL);
}

static void after_main(void)
{
    churn(3);
    free(realloc(early, 2 * (size_t)LARGE));
}

int main(int argc, char **argv)
{
    atexit(after_main);
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    beside_workers(forks, NULL);
    beside_workers(loads, &is_over);
    signals();
    on_a_small_stack();
    MPI_Barrier(MPI_COMM_WORLD);
    return MPI_Finalize();
}
