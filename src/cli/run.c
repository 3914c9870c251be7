/* Replaces itself with the program, the MPI adapter preloaded. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/verbs.h"

static bool preload(nl_error *error)
{
    char command[PATH_MAX];
    if (!realpath("/proc/self/exe", command))
        return nl_fail(error, NESTLOG_ERROR_FILE, "cannot find where nestlog is installed: %s", strerror(errno));
    *strrchr(command, '/') = '\0';
    nl_string list = {0};
    nl_string_format(&list, "%s/" NL_LIBRARY_FOLDER "/libnestlog-mpi.so", command);
    bool done = access(nl_string_text(&list), R_OK) == 0 ||
                nl_fail(error, NESTLOG_ERROR_FILE, "cannot read %s: %s", nl_string_text(&list), strerror(errno));
    const char *theirs = getenv("LD_PRELOAD");
    if (theirs)
        nl_string_format(&list, ":%s", theirs);
    setenv("LD_PRELOAD", nl_string_text(&list), true);
    free(list.items);
    return done;
}

nl_outcome nl_verb_run(const nl_request *request, nl_error *error)
{
    if (request->outputs.count)
        setenv("NESTLOG_OUTPUT", request->outputs.items, true);
    if (request->sync)
        setenv("NESTLOG_SYNC", "1", true);
    if (request->spool)
        setenv("NESTLOG_SPOOL", request->spool, true);
    if (preload(error)) {
        execvp(request->words[0], request->words);
        nl_fail(error, NESTLOG_ERROR_FILE, "cannot run %s: %s", request->words[0], strerror(errno));
    }
    return NL_FAILED;
}
