/* handlers SCENE: one rank that has its own ideas about signals, and prints what it sees of them. */
#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t calls, sender, value, had_mask;
static char *page;

static void take_note(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    sigset_t blocked;
    sigprocmask(SIG_BLOCK, NULL, &blocked);
    calls++;
    sender = info->si_pid == getpid();
    value = info->si_code == SI_QUEUE ? info->si_value.sival_int : 0;
    had_mask = sigismember(&blocked, SIGUSR1) && !sigismember(&blocked, SIGUSR2);
}

static void handle(int number, int flags)
{
    struct sigaction action = {.sa_sigaction = take_note, .sa_flags = SA_SIGINFO | flags};
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGUSR1);
    sigaction(number, &action, NULL);
}

static void raise_again(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void exit_at_once(int number)
{
    _exit(number);
}

static void exit_in_order(int number)
{
    exit(number); /* NOLINT(bugprone-signal-handler) */
}

static void unprotect(int number)
{
    (void)number;
    calls++;
    mprotect(page, 1, PROT_READ | PROT_WRITE); /* NOLINT(bugprone-signal-handler) */
}

static void ask(void)
{
    for (int number = 1; number < SIGWINCH; number++) {
        struct sigaction action = {0};
        Dl_info owner = {.dli_fname = "nobody"};
        sigaction(number, NULL, &action);
        dladdr(__extension__(void *) action.sa_handler, &owner);
        printf("%d: %s %x\n", number, owner.dli_fname, action.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART));
    }
    printf("%d", signal(SIGTERM, raise_again) == SIG_DFL);
    printf("%d", sysv_signal(SIGTERM, SIG_DFL) == raise_again);
}

static void recover_from_faults(void)
{
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    signal(SIGSEGV, unprotect);
    for (int i = 0; i < 1000; i++) {
        *(volatile char *)page = 1;
        mprotect(page, 1, PROT_NONE);
    }
}

static void suspend(void)
{
    sigset_t only, none;
    sigemptyset(&none);
    sigemptyset(&only);
    sigaddset(&only, SIGHUP);
    sigprocmask(SIG_BLOCK, &only, NULL);
    handle(SIGHUP, 0);
    raise(SIGHUP);
    printf("%d", sigsuspend(&none) < 0 && errno == EINTR);
}

static void end_children(void)
{
    for (int by_signal = 0; by_signal < 2; by_signal++) {
        int status;
        if (fork() == 0)
            _exit(by_signal ? raise(SIGTERM) : 3);
        wait(&status);
        printf("%x ", status);
    }
}

static void signal_self(void)
{
    pthread_sigqueue(pthread_self(), SIGTERM, (union sigval){.sival_int = 42});
}

static void handle_late(void)
{
    handle(SIGTERM, 0);
    signal_self();
}

static void handle_once(void)
{
    handle(SIGTERM, SA_RESETHAND);
    signal_self();
    signal_self();
}

static void get_killed(void)
{
    handle_late();
    raise(SIGKILL);
}

static void abort_later(void)
{
    handle_late();
    abort();
}

static void wind_down_with_it_blocked(void)
{
    sigset_t all;
    sigfillset(&all);
    handle_late();
    sigprocmask(SIG_BLOCK, &all, NULL);
    exit(0);
}

static void *signal_and_exit(void *unused)
{
    kill(getpid(), SIGTERM);
    _exit(7);
    return unused;
}

static void end_from_worker(void)
{
    pthread_t worker;
    pthread_create(&worker, NULL, signal_and_exit, NULL);
    pthread_join(worker, NULL);
}

static struct sigaction chained;

static void chain(int number, siginfo_t *info, void *context)
{
    chained.sa_sigaction(number, info, context);
}

/* As a library does that wraps sigaction itself. Then other code saves the action and puts it back. */
static void chain_unseen(void)
{
    struct sigaction action = {.sa_sigaction = chain, .sa_flags = SA_SIGINFO};
    handle(SIGTERM, 0);
    (__extension__(__typeof__(sigaction) *) dlsym(RTLD_DEFAULT, "sigaction"))(SIGTERM, &action, &chained);
    sigaction(SIGTERM, NULL, &action);
    sigaction(SIGTERM, &action, NULL);
    signal_self();
}

static void use_much_stack(int number)
{
    volatile char frame[1 << 20];
    for (size_t i = sizeof frame; i > 0; i -= 1024)
        frame[i - 1] = (char)number;
}

/* It has no signal stack, so the first handler runs on the ordinary one, and the second cannot run. */
static void ask_for_signal_stack(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = use_much_stack, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
    puts("handled");
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = exit_at_once, .sa_flags = SA_ONSTACK}, NULL);
    for (;;)
        *(volatile char *)alloca(1024) = 0;
}

/* The handler is for SIGTERM. */
static const struct {
    const char *name;
    void (*play)(void);
    sighandler_t handler;
} scenes[] = {
    {.name = "ask", .play = ask},
    {.name = "recover", .play = recover_from_faults},
    {.name = "suspend", .play = suspend},
    {.name = "children", .play = end_children},
    {.name = "early", .play = signal_self},
    {.name = "late", .play = handle_late},
    {.name = "once", .play = handle_once},
    {.name = "killed", .play = get_killed},
    {.name = "abort_later", .play = abort_later},
    {.name = "blocked", .play = wind_down_with_it_blocked},
    {.name = "worker", .play = end_from_worker},
    {.name = "chain", .play = chain_unseen},
    {.name = "signal_stack", .play = ask_for_signal_stack},
    {.name = "ignore", .play = signal_self, .handler = SIG_IGN},
    {.name = "raise_again", .play = signal_self, .handler = raise_again},
    {.name = "exit_at_once", .play = signal_self, .handler = exit_at_once},
    {.name = "exit", .play = signal_self, .handler = exit_in_order},
};

int main(int count, char **words)
{
    size_t scene = 0;
    while (strcmp(scenes[scene].name, words[1]) != 0)
        scene++;
    setvbuf(stdout, NULL, _IONBF, 0);
    if (strcmp(scenes[scene].name, "early") == 0)
        handle(SIGTERM, 0);
    if (scenes[scene].play == ask_for_signal_stack) /* UCX has set one as it was loaded */
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    MPI_Init(&count, &words);
    MPI_Barrier(MPI_COMM_WORLD);
    if (scenes[scene].handler)
        signal(SIGTERM, scenes[scene].handler);
    scenes[scene].play();
    printf("calls %d, from itself %d, value %d, mask %d\n", calls, sender, value, had_mask);
    return MPI_Finalize();
}
