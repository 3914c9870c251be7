#include "base/ancestry.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/launch.h"
#include "base/nanoseconds.h"

#define MARK "nestlog-records"

typedef struct {
    FILE *file;
    char *text;
    size_t room;
} records;

static records open_records(pid_t process, const char *name)
{
    char path[96];
    snprintf(path, sizeof path, "/proc/%ld/%s", (long)process, name);
    return (records){.file = fopen(path, "re")};
}

static bool next_record(records *list, char end)
{
    return list->file && getdelim(&list->text, &list->room, end, list->file) > 0;
}

static void close_records(records *list)
{
    if (list->file)
        fclose(list->file);
    free(list->text);
}

/* Fields of the file `stat`, by their numbers in proc(5). */
enum { PARENT = 4, OWN_USER_TIME = 14, CHILDRENS_SYSTEM_TIME = 17, START_TIME = 22, VIRTUAL_SIZE = 23 };

/* The second field is the name, which may hold anything. */
static int64_t status_field(pid_t process, int number)
{
    records status = open_records(process, "stat");
    const char *field = next_record(&status, '\0') ? strrchr(status.text, ')') : NULL;
    for (int i = 2; field && i < number; i++)
        field = strchr(field + 1, ' ');
    int64_t value = field ? strtoll(field, NULL, 10) : 0;
    close_records(&status);
    return value;
}

static pid_t parent_of(pid_t process)
{
    return (pid_t)status_field(process, PARENT);
}

/* One that has ended and has not been waited for has no memory. */
bool nl_process_is_running(pid_t process)
{
    return status_field(process, VIRTUAL_SIZE);
}

bool nl_process_descends_from(pid_t process, pid_t ancestor)
{
    while (process && process != ancestor)
        process = parent_of(process);
    return process;
}

static int64_t ns_of_ticks(int64_t ticks)
{
    return ticks * (NL_SECOND_NS / sysconf(_SC_CLK_TCK));
}

int64_t nl_process_start_ns(pid_t process)
{
    int64_t now_ns = nl_ns_since_1970();
    int64_t boot_ns = now_ns - (int64_t)nl_read_ns(CLOCK_BOOTTIME);
    int64_t ticks = status_field(process, START_TIME);
    return ticks ? boot_ns + ns_of_ticks(ticks) : 0;
}

typedef NL_ARRAY(pid_t) process_list;

static void add_children(process_list *list, pid_t process)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/task", (long)process);
    DIR *threads = opendir(path);
    for (const struct dirent *thread; threads && (thread = readdir(threads));) {
        snprintf(path, sizeof path, "task/%.20s/children", thread->d_name);
        records children = open_records(process, path);
        while (next_record(&children, ' '))
            NL_APPEND(list, (pid_t)strtol(children.text, NULL, 10));
        close_records(&children);
    }
    if (threads)
        closedir(threads);
}

uint64_t nl_descendants_cpu_ns(void)
{
    process_list list = {0};
    int64_t ticks = 0;
    add_children(&list, getpid());
    for (uint32_t i = 0; i < list.count; i++) {
        for (int field = OWN_USER_TIME; field <= CHILDRENS_SYSTEM_TIME; field++)
            ticks += status_field(list.items[i], field);
        add_children(&list, list.items[i]);
    }
    free(list.items);
    return (uint64_t)ns_of_ticks(ticks);
}

void nl_process_option(pid_t process, const char *option, char *value, size_t size)
{
    records words = open_records(process, "cmdline");
    while (next_record(&words, '\0') && strcmp(words.text, option) != 0)
        continue;
    snprintf(value, size, "%s", next_record(&words, '\0') ? words.text : "");
    close_records(&words);
}

bool nl_process_shares(pid_t process, const char *variable)
{
    const char *ours = variable ? getenv(variable) : NULL;
    if (!ours)
        return false;
    records entries = open_records(process, "environ");
    size_t length = strlen(variable);
    bool is_same = false;
    while (!is_same && next_record(&entries, '\0'))
        is_same = strncmp(entries.text, variable, length) == 0 && entries.text[length] == '=' &&
                  strcmp(entries.text + length + 1, ours) == 0;
    close_records(&entries);
    return is_same;
}

bool nl_process_shares_file(pid_t process, int descriptor)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/fd/%d", (long)process, descriptor);
    struct stat theirs, ours;
    return stat(path, &theirs) == 0 && fstat(descriptor, &ours) == 0 && theirs.st_dev == ours.st_dev &&
           theirs.st_ino == ours.st_ino;
}

pid_t nl_launchers_process(void)
{
    pid_t process = getppid();
    while (process && nl_process_shares(process, nl_rank_variable()))
        process = parent_of(process);
    return process;
}

/* The variable that a helper has inherited, or NULL if this process is neither a rank nor under `nestlog run`. */
static const char *inherited_variable(void)
{
    nl_launch run;
    const char *rank = nl_rank_variable();
    if (rank)
        return rank;
    return nl_launch_read(&run) && run.first_process ? NL_RUN_VARIABLE : NULL;
}

/* A mapping with a name, since changing the environment is not safe beside threads. */
void nl_show_recording_to_helpers(void)
{
    static atomic_flag is_shown = ATOMIC_FLAG_INIT;
    int file = inherited_variable() && !atomic_flag_test_and_set(&is_shown)
                   ? (int)syscall(SYS_memfd_create, MARK, (long)MFD_CLOEXEC)
                   : -1;
    if (file < 0)
        return;
    (void)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE, file, 0);
    close(file);
}

static bool has_mapped(pid_t process, const char *name)
{
    records mappings = open_records(process, "maps");
    bool is_found = false;
    while (!is_found && next_record(&mappings, '\n'))
        is_found = strstr(mappings.text, name);
    close_records(&mappings);
    return is_found;
}

pid_t nl_recording_ancestor(void)
{
    pid_t found = 0;
    for (pid_t process = getppid(); process && nl_process_shares(process, inherited_variable());
         process = parent_of(process))
        found = has_mapped(process, "/memfd:" MARK) ? process : found;
    return found;
}

static nl_python_role role_of_code(const char *code)
{
    if (strstr(code, "from multiprocessing.spawn import spawn_main"))
        return NL_PYTHON_WORKER;
    bool serves = strstr(code, "from multiprocessing.forkserver import main") ||
                  strstr(code, "from multiprocessing.resource_tracker import main");
    return serves ? NL_PYTHON_SERVER : NL_NO_ROLE;
}

static bool is_server(pid_t process)
{
    char code[128];
    nl_process_option(process, "-c", code, sizeof code);
    return role_of_code(code) == NL_PYTHON_SERVER;
}

/* A worker that a server has forked has that server's arguments, and may be the first to load our library. */
nl_python_role nl_python_role_of(int count, char **words)
{
    nl_python_role role = NL_NO_ROLE;
    for (int i = 1; !role && i + 1 < count; i++)
        role = strcmp(words[i], "-c") == 0 ? role_of_code(words[i + 1]) : NL_NO_ROLE;
    pid_t program = getppid();
    if (role == NL_PYTHON_SERVER && is_server(program)) {
        role = NL_PYTHON_WORKER;
        program = parent_of(program);
    }
    return role && has_mapped(program, "/libnestlog.so") ? role : NL_NO_ROLE;
}
