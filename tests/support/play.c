/* Plays a script of calls, on a clock that the script drives. The tests' one MPI program; support/harness.py lists
 * the commands. A line is "RANK THREAD COMMAND ARGUMENT...", with * for all ranks, and %XX for bytes in arguments.
 * Every call that returns an error prints "RANK COMMAND STATUS". */
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <nestlog.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "rawdata/mpi_calls.h"

enum { MOST_THREADS = 8, MOST_WORDS = 8 };

static _Atomic uint64_t clock_ns;
static int rank;
static _Atomic int clock_exits;
static nestlog_place place;
static char *words[MOST_WORDS];

/* Workers take one command at a time, so a script with threads has one outcome. */
static sem_t turns[MOST_THREADS], done;

static uint64_t read_clock(void *unused)
{
    (void)unused;
    if (atomic_exchange(&clock_exits, 0))
        exit(0);
    return clock_ns;
}

static double number(int position)
{
    return strtod(words[position], NULL);
}

/* "world", "self", "null", "reversed", or the ranks from A to B as "A-B", which only they may ask for. */
static MPI_Comm communicator(const char *name)
{
    if (strcmp(name, "world") == 0 || strcmp(name, "null") == 0 || strcmp(name, "self") == 0)
        return *name == 'w' ? MPI_COMM_WORLD : *name == 'n' ? MPI_COMM_NULL : MPI_COMM_SELF;
    MPI_Comm comm;
    if (strcmp(name, "reversed") == 0) {
        MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);
        return comm;
    }
    int range[1][3] = {{(int)strtol(name, NULL, 10), (int)strtol(strchr(name, '-') + 1, NULL, 10), 1}};
    MPI_Group world, part;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_range_incl(world, 1, range, &part);
    MPI_Comm_create_group(MPI_COMM_WORLD, part, 0, &comm);
    return comm;
}

/* "[name]" is a stage, and "#5" a raw id. */
static nestlog_id id_of(const char *name, const char *category)
{
    size_t length = strlen(name);
    if (name[0] == '#' && name[1] && strchr("-0123456789", name[1]))
        return (nestlog_id)strtol(name + 1, NULL, 10);
    if (name[0] == '[' && name[length - 1] == ']')
        return nestlog_register(NESTLOG_STAGE, name + 1, length - 2, category);
    return nestlog_register(NESTLOG_EVENT, name, length, category);
}

static int is(const char *command)
{
    return strcmp(words[2], command) == 0;
}

static void fork_and_record(void)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        nestlog_begin(nestlog_event("in the child"));
        nestlog_set_metadata("child", "yes");
        nestlog_set_threshold(100);
        nestlog_view(MPI_COMM_NULL, "child.xml");
        nestlog_finalize();
        exit(0);
    }
    waitpid(child, NULL, 0);
}

/* Uses the processor for this long, however busy the machine is. */
static void spin(double seconds)
{
    for (clock_t start = clock(); (double)(clock() - start) < seconds * CLOCKS_PER_SEC;)
        for (volatile int i = 0; i < 100000; i++)
            continue;
}

static int touch(size_t bytes, bool is_kept)
{
    char *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return 1;
    memset(pages, 1, bytes);
    return is_kept ? 0 : munmap(pages, bytes);
}

static int copy_zeros(size_t bytes_read, size_t bytes_written)
{
    static char buffer[1 << 16];
    int zeros = open("/dev/zero", O_RDWR);
    if (zeros < 0)
        return 1;
    int failed = read(zeros, buffer, bytes_read) < 0 || write(zeros, buffer, bytes_written) < 0;
    return close(zeros) || failed;
}

/* The first call posts a receive that any message would match. The second fails if one did. */
static int eavesdrop(void)
{
    static MPI_Request request;
    static int is_posted;
    static char buffer[1 << 16];
    if (!is_posted++)
        return MPI_Irecv(buffer, sizeof buffer, MPI_BYTE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    MPI_Status status;
    int was_cancelled;
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &was_cancelled);
    return !was_cancelled;
}

static int reduce_and_print(MPI_Comm comm)
{
    nestlog_profile *profile;
    int status = nestlog_reduce(comm, &profile);
    if (profile)
        printf("%d has %d nodes\n", rank, (int)nestlog_profile_nodes(profile));
    nestlog_profile_free(profile);
    return status;
}

/* Every rank dies unheard. A slow one would else get the launcher's SIGTERM first, and record that. */
static int die(void)
{
    int has_started, has_ended;
    signal(SIGTERM, SIG_IGN);
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (has_started && !has_ended)
        MPI_Barrier(MPI_COMM_WORLD);
    return raise(SIGKILL);
}

static int run_process_command(void)
{
    int provided;
    if (is("mpi_init"))
        return MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    if (is("mpi_finalize"))
        return MPI_Finalize();
    if (is("barrier"))
        return MPI_Barrier(MPI_COMM_WORLD);
    if (is("abort"))
        return MPI_Abort(MPI_COMM_WORLD, 3);
    if (is("setenv"))
        return setenv(words[3], words[4] ? words[4] : "", 1);
    if (is("system"))
        return system(words[3]);
    if (is("chdir"))
        return chdir(words[3]);
    if (is("rmdir"))
        return rmdir(words[3]);
    if (is("file_limit"))
        return setrlimit(RLIMIT_FSIZE, &(struct rlimit){(rlim_t)number(3), (rlim_t)number(3)});
    if (is("locale"))
        return !setlocale(LC_ALL, words[3]);
    if (is("signal"))
        return raise((int)number(3));
    if (is("die"))
        return die();
    if (is("wait")) /* for a line on standard input, which only the first rank has */
        return printf("%d waits\n", rank), fflush(stdout), getchar() == EOF;
    if (is("print"))
        return printf("%d %s\n", rank, words[3]) < 0;
    if (is("exit"))
        exit((int)number(3));
    if (is("exit_thread")) {
        sem_post(&done);
        pthread_exit(NULL);
    }
    if (is("exit_in_clock"))
        return atomic_store(&clock_exits, 1), 0;
    if (is("trap"))
        return feclearexcept(FE_ALL_EXCEPT), feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0;
    if (is("round_up"))
        return fesetround(FE_UPWARD);
    if (is("print_half"))
        return printf("%.1f\n", 0.5) < 0;
    if (is("spin"))
        return spin(number(3)), 0;
    if (is("nap"))
        return usleep((useconds_t)(number(3) * 1e6));
    if (is("touch") || is("leak"))
        return touch((size_t)number(3), is("leak"));
    if (is("copy_zeros"))
        return copy_zeros((size_t)number(3), (size_t)number(4));
    if (is("eavesdrop"))
        return eavesdrop();
    if (is("fork"))
        return fork_and_record(), 0;
    fprintf(stderr, "play: no command %s\n", words[2]);
    exit(2);
}

static int run_command(void)
{
    if (is("at"))
        return atomic_store(&clock_ns, strtoull(words[3], NULL, 10)), 0;
    if (is("begin"))
        return nestlog_begin(id_of(words[3], words[4]));
    if (is("end"))
        return nestlog_end(id_of(words[3], NULL));
    if (is("end_on_file"))
        return nestlog_private_end_file_call(id_of(words[3], NULL), nestlog_private_file_row(words[4]),
                                             (nl_file_op)number(5), (uint64_t)number(6)),
               0;
    if (is("register"))
        return !id_of(words[3], words[4]);
    if (is("add"))
        return nestlog_add(nestlog_counter(words[3], words[5]), number(4)), 0;
    if (is("gauge"))
        return nestlog_add(nestlog_gauge(words[3], words[5]), number(4)), 0;
    if (is("iteration"))
        return nestlog_iteration(), 0;
    if (is("here"))
        return place = nestlog_here(), 0;
    if (is("attach"))
        return nestlog_attach(place);
    if (is("pause"))
        return nestlog_pause();
    if (is("resume"))
        return nestlog_resume();
    if (is("reset"))
        return nestlog_reset();
    if (is("metadata"))
        return nestlog_set_metadata(words[3], words[4]);
    if (is("threshold"))
        return nestlog_set_threshold(number(3));
    if (is("real_clock"))
        return nestlog_set_clock(NULL, NULL);
    if (is("init"))
        return nestlog_init(communicator(words[3]));
    if (is("view"))
        return nestlog_view(communicator(words[3]), words[4]);
    if (is("reduce"))
        return reduce_and_print(communicator(words[3]));
    if (is("sync"))
        return nestlog_sync(communicator(words[3]));
    if (is("print_error"))
        return printf("%d %s\n", rank, nestlog_last_error()) < 0;
    if (is("finalize"))
        return nestlog_finalize();
    return run_process_command();
}

static void run_and_report(void)
{
    int status = run_command();
    if (status)
        printf("%d %s %d\n", rank, words[2], status);
    fflush(stdout);
}

static void *work(void *turn)
{
    while (sem_wait(turn) == 0) {
        run_and_report();
        sem_post(&done);
    }
    return NULL;
}

static void run_on(long thread)
{
    static pthread_t workers[MOST_THREADS];
    static int is_started[MOST_THREADS];
    if (!thread) {
        run_and_report();
        return;
    }
    if (!is_started[thread]++) {
        sem_init(&turns[thread], 0, 0);
        pthread_create(&workers[thread], NULL, work, &turns[thread]);
    }
    sem_post(&turns[thread]);
    sem_wait(&done);
}

static void decode(char *word)
{
    char *out = word;
    while (*word) {
        int is_escape = *word == '%';
        *out++ = (char)(is_escape ? strtol((char[]){word[1], word[2], 0}, NULL, 16) : *word);
        word += is_escape ? 3 : 1;
    }
    *out = '\0';
}

int main(int argc, char **argv)
{
    FILE *script = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!script)
        return 2;
    const char *launched_as = getenv("OMPI_COMM_WORLD_RANK") ? getenv("OMPI_COMM_WORLD_RANK") : getenv("PMI_RANK");
    rank = launched_as ? (int)strtol(launched_as, NULL, 10) : 0;
    sem_init(&done, 0, 0);
    nestlog_set_clock(read_clock, NULL);
    /* Read whole, because a forked child would move a shared position in the file. */
    static char *text;
    if (getdelim(&text, &(size_t){0}, '\0', script) < 0)
        return 2;
    fclose(script);
    for (char *lines = text, *line; (line = strsep(&lines, "\n")) && *line;) {
        for (int i = 0; i < MOST_WORDS; i++)
            if ((words[i] = strsep(&line, " ")))
                decode(words[i]);
        if (words[2] && (*words[0] == '*' || number(0) == rank))
            run_on(strtol(words[1], NULL, 10));
    }
    return 0;
}
