/* Programs that do with their descriptors and signals what they have every right to. The arguments are steps. */
#include <fcntl.h>
#include <nestlog.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { EVENTS = 5000, DATA_BYTES = 1 << 20, HIGHEST_DESCRIPTOR = 300 };

static void init(void)
{
    nestlog_init(MPI_COMM_NULL);
    nestlog_set_threshold(0);
}

static void record(void)
{
    for (int i = 0; i < EVENTS; i++) {
        char name[32];
        snprintf(name, sizeof name, "event_%d", i);
        nestlog_begin(nestlog_event(name));
        nestlog_end(nestlog_event(name));
    }
}

static void close_from(int first)
{
    for (int descriptor = first; descriptor <= HIGHEST_DESCRIPTOR; descriptor++)
        close(descriptor);
}

static void close_unknown(void)
{
    close_from(STDERR_FILENO + 1);
}

static void close_stderr_too(void)
{
    close_from(STDERR_FILENO);
}

static int data_files[HIGHEST_DESCRIPTOR];

/* Its file takes every number that anyone may have had. */
static void open_data(void)
{
    static char data[DATA_BYTES];
    memset(data, 'D', sizeof data);
    for (int i = 0; i < HIGHEST_DESCRIPTOR; i++)
        data_files[i] = open("data", O_RDWR | O_CREAT, 0600);
    if (pwrite(data_files[0], data, sizeof data, 0) != sizeof data)
        exit(1);
}

static void check_data(void)
{
    for (int i = 0; i < HIGHEST_DESCRIPTOR; i++)
        if (lseek(data_files[i], 0, SEEK_CUR) != 0)
            exit(1); /* it was closed, read or written */
}

static void tick(int signal_number)
{
    (void)signal_number;
}

static void start_timer(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval.tv_usec = 200, .it_value.tv_usec = 200}, NULL);
}

static void stop_blocking(void)
{
    fcntl(STDOUT_FILENO, F_SETFL, O_NONBLOCK);
}

static void use_all_descriptors(void)
{
    while (open("/dev/null", O_RDONLY) >= 0)
        continue;
}

static void finalize(void)
{
    nestlog_finalize();
}

static void die(void)
{
    raise(SIGKILL);
}

static const struct {
    const char *name;
    void (*take)(void);
} steps[] = {{"init", init},
             {"record", record},
             {"close", close_unknown},
             {"close_stderr", close_stderr_too},
             {"open", open_data},
             {"check", check_data},
             {"timer", start_timer},
             {"nonblock", stop_blocking},
             {"use_all", use_all_descriptors},
             {"finalize", finalize},
             {"die", die}};

int main(int argc, char **argv)
{
    for (int word = 1; word < argc; word++)
        for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
            if (strcmp(steps[i].name, argv[word]) == 0)
                steps[i].take();
    return 0;
}
