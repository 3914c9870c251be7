#include "runtime/wrapper.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"
#include "base/launch.h"
#include "base/nanoseconds.h"
#include "runtime/worker_folder.h"
#include "sampling/python/interpreter.h"

_Atomic bool nl_is_only_sampled;

static nl_launch run;
static bool knows_run, names_program;
static struct rusage own_at_start, children_at_start; /* both outlast an exec */

static bool is_binary(const char *path)
{
    char start[SELFMAG];
    struct stat status;
    int file = stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0
                   ? open(path, O_RDONLY | O_CLOEXEC)
                   : -1;
    if (file < 0)
        return false;
    bool is_elf = read(file, start, SELFMAG) == SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
    close(file);
    return is_elf;
}

static bool is_program(const char *word)
{
    bool is_found = is_binary(word);
    for (const char *folder = getenv("PATH"); folder && !is_found; folder = strchr(folder, ':')) {
        char path[PATH_MAX];
        folder += *folder == ':';
        snprintf(path, sizeof path, "%.*s/%s", (int)strcspn(folder, ":"), folder, word);
        is_found = is_binary(path);
    }
    return is_found;
}

static bool command_names_program(char **command)
{
    for (int i = 1; command && command[i - 1] && command[i]; i++)
        if (is_program(command[i]))
            return true;
    return false;
}

void nl_wrapper_note_start(char **arguments)
{
    knows_run = nl_launch_read(&run);
    names_program = command_names_program(arguments);
    getrusage(RUSAGE_SELF, &own_at_start);
    getrusage(RUSAGE_CHILDREN, &children_at_start);
}

static bool has_children(void)
{
    return waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED | WNOHANG | WNOWAIT) == 0;
}

/* Their work is the program's own. */
static bool has_workers(void)
{
    return nl_python && nl_worker_folder_exists();
}

bool nl_may_be_wrapper(void)
{
    struct rusage children;
    return nl_is_only_sampled && knows_run && getrusage(RUSAGE_CHILDREN, &children) == 0 &&
           children.ru_minflt != children_at_start.ru_minflt && !has_workers();
}

/* A real program may show any one of these signs, and a launcher does some work of its own. So it takes two. */
bool nl_is_wrapper(bool has_worked)
{
    if (!nl_may_be_wrapper())
        return nl_is_only_sampled && names_program && has_children() && !has_workers();
    struct rusage own, children;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    bool children_did_more = nl_processor_ns(&children) - nl_processor_ns(&children_at_start) >
                             nl_processor_ns(&own) - nl_processor_ns(&own_at_start);
    int signs = !has_worked + children_did_more + nl_launch_has_written(&run, run.first_file) + names_program;
    return signs >= 2;
}

void nl_wrapper_explain_silence(void)
{
    if (knows_run && run.first_process == getpid() && nl_launched_size() == 1 && *run.first_file &&
        !nl_launch_has_written(&run, run.first_file))
        nl_warn("%s wrote no profile: it only started other programs, and they wrote none",
                program_invocation_short_name);
}
