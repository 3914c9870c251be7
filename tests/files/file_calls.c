/* Calls on files, on a clock that goes on by 1,000 ns at each reading. The first argument names a scene. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <nestlog.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define SCENE __attribute__((noinline, visibility("default"))) void

static char data[4096] = "12 34\nsecond line\nthird\n";
static long amount;

static uint64_t tick(void *unused)
{
    static _Thread_local uint64_t ns;
    (void)unused;
    return ns += 1000;
}

/* nestlog asks for this around a scan, and must not bill the program. */
__attribute__((visibility("default"))) off_t ftello(FILE *stream)
{
    tick(NULL);
    return ftell(stream);
}

static int create(const char *name)
{
    return open(name, O_RDWR | O_CREAT | O_TRUNC, 0640);
}

SCENE descriptors(void)
{
    int file = create("a"), copy = create("b");
    struct iovec parts[] = {{data, 3}, {data, 4}};
    write(file, data, 100);
    pwrite(file, data, 20, 100);
    writev(file, parts, 2);
    fsync(file);
    lseek(file, 0, SEEK_SET);
    read(file, data, 50);
    pread(file, data, sizeof data, 90); /* the file ends after 30 */
    sendfile(copy, file, &(off_t){0}, 11);
    struct stat status;
    fstat(file, &status);
    close(file);
    close(copy);
    errno = 0;
    int missing = open("missing", O_RDONLY);
    printf("%o %d %d\n", status.st_mode & 0700, missing, errno == ENOENT);
}

SCENE streams(void)
{
    FILE *stream = fopen("a", "w+");
    fwrite(data, 6, 3, stream);
    fputs("abc\n", stream);
    fputc('x', stream);
    fprintf(stream, "%s %.1f\n", "pi", 3.14);
    fflush(stream);
    fseek(stream, 0, SEEK_SET);
    char first[3], second[3], *line = NULL;
    fscanf(stream, "%2s %2s", first, second);
    fgetc(stream);
    fgets(data, sizeof data, stream);
    getline(&line, &(size_t){0}, stream);
    free(line);
    fread(data, 1, sizeof data, stream);
    fclose(stream);
    stream = fmemopen(data, sizeof data, "w");
    fprintf(stream, "no file");
    fclose(stream);
    printf("%s %s\n", first, second);
}

/* Every write that is not to "a" or "b" is of 1,000 bytes. */
SCENE reuse(void)
{
    int file = create("a"), copy = dup(file), ends[2];
    close(file);
    write(copy, data, 1);
    pipe(ends); /* which gets the first one's number */
    write(ends[1], data, 1000);
    read(ends[0], data, 1000);
    dup2(copy, ends[1]);
    write(ends[1], data, 2);
    dup2(create("b"), ends[1]);
    write(ends[1], data, 4);
    write(open("/dev/null", O_WRONLY), data, 1000);
    if (fork() == 0)
        _exit(write(copy, data, 1000) != 1000);
    wait(NULL);
    if (vfork() == 0) { /* NOLINT(clang-analyzer-security.insecureAPI.vfork) */
        close(copy);    /* NOLINT(clang-analyzer-unix.Vfork) */
        dup2(ends[1], copy);
        _exit(write(copy, data, 1000) != 1000);
    }
    wait(NULL);
    write(copy, data, 8);
}

static void *write_own_files(void *name)
{
    for (int i = 0; i < 500; i++) {
        int file = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
        write(file, data, strlen(name));
        close(file);
    }
    return NULL;
}

SCENE threads(void)
{
    char *names[] = {"a", "bb", "ccc", "dddd"};
    pthread_t workers[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&workers[i], NULL, write_own_files, names[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(workers[i], NULL);
}

static void touch(const char *name)
{
    int file = create(name);
    write(file, data, 1);
    close(file);
    unlink(name);
}

SCENE numbered(void)
{
    char name[64];
    for (long i = 0; i < amount; i++) {
        snprintf(name, sizeof name, "run7_step%ld.dat", i % (amount / 2));
        touch(name);
    }
}

/* The folders and the names differ in letters. */
SCENE lettered(void)
{
    for (long i = 0; i < amount; i++) {
        char name[] = {(char)('a' + i % 26), (char)('a' + i / 26 % 26), (char)('a' + i / 676 % 26), '\0', 'f', '\0'};
        mkdir(name, 0700);
        name[3] = '/';
        touch(name);
    }
}

static int log_file;
static atomic_int alarms;

static void on_alarm(int number)
{
    (void)number;
    write(log_file, "x", 1);
    alarms++;
}

static void *idle(void *unused)
{
    return unused;
}

/* With a second thread the allocator takes locks, which the handler must not wait for. */
SCENE in_handler(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    log_file = create("log");
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 200, .it_interval.tv_usec = 200}, NULL);
    nestlog_id churn = nestlog_event("churn");
    while (alarms < 1000) {
        nestlog_begin(churn);
        void *volatile block = malloc(10000);
        free(block);
        nestlog_end(churn);
    }
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

/* Its signal is not blocked while the handler runs. */
SCENE in_open_handler(void)
{
    write(log_file = create("log"), data, 1);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_NODEFER}, NULL);
    raise(SIGALRM);
}

static sigjmp_buf timed_out;

static void jump_out(int number)
{
    siglongjmp(timed_out, number);
}

SCENE time_out(void)
{
    flock(create("a"), LOCK_EX);
    signal(SIGALRM, jump_out);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300000}, NULL);
    if (!sigsetjmp(timed_out, 1))
        flock(create("a"), LOCK_EX);
    write(create("b"), data, 7);
}

static int write_and_stop(struct dl_phdr_info *object, size_t size, void *name)
{
    (void)object, (void)size;
    return (int)write(create(name), data, 1);
}

SCENE with_loaders_lock(void)
{
    dl_iterate_phdr(write_and_stop, "a");
    write_and_stop(NULL, 0, "b");
}

static void count(void *fences)
{
    ++*(int *)fences;
}

SCENE fenced(void)
{
    static int fences;
    nestlog_set_fence(count, &fences);
    nestlog_begin(nestlog_event("output"));
    touch("a");
    nestlog_end(nestlog_event("output"));
    printf("%d\n", fences);
}

/* As a solver does that must not be stopped during a checkpoint. */
SCENE with_signals_blocked(void)
{
    sigset_t all;
    sigfillset(&all);
    signal(SIGALRM, on_alarm);
    sigprocmask(SIG_BLOCK, &all, NULL);
    write(create("a"), data, 7);
}

SCENE beside_mpi(void)
{
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "./shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at(file, 0, data, 100, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    read(open("shared", O_RDONLY), data, 30);
    MPI_File_open(MPI_COMM_WORLD, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, &file);
}

#define PLAY(scene) (strcmp(argv[1], #scene) == 0 ? scene() : (void)0)

__attribute__((visibility("default"))) int play(int argc, char **argv)
{
    amount = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    if (strcmp(argv[1], "beside_mpi") == 0) {
        MPI_Init(&argc, &argv);
        beside_mpi();
        return MPI_Finalize();
    }
    nestlog_init(MPI_COMM_NULL);
    if (strcmp(argv[1], "in_handler") != 0)
        nestlog_set_clock(tick, NULL);
    PLAY(descriptors);
    PLAY(streams);
    PLAY(reuse);
    PLAY(threads);
    PLAY(numbered);
    PLAY(lettered);
    PLAY(in_handler);
    PLAY(in_open_handler);
    PLAY(time_out);
    PLAY(with_loaders_lock);
    PLAY(fenced);
    PLAY(with_signals_blocked);
    return (int)nestlog_finalize();
}
