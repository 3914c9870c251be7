#include "cli/program_libraries.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Loads what it can, starts nothing, and prints what is mapped. */
static const char python_script[] = "try:\n"
                                    "    import mpi4py\n"
                                    "    mpi4py.rc.initialize = False\n"
                                    "    import mpi4py.MPI\n"
                                    "except ImportError: pass\n"
                                    "try:\n"
                                    "    import petsc4py.lib\n"
                                    "    petsc4py.lib.ImportPETSc()\n"
                                    "except ImportError: pass\n"
                                    "print(open('/proc/self/maps').read())\n";

enum { NO_SUCH_PROGRAM = 3 };

/* The shell gets the program's name in a variable, so that it is never taken for a command. */
static const char command[] = "path=$(command -v -- \"$_PROGRAM\") || exit 3\n"
                              "case ${path##*/} in\n"
                              "python*) \"$path\" -c \"$_SCRIPT\" ;;\n"
                              "*) ldd -- \"$path\" ;;\n"
                              "esac 2>/dev/null || true";

bool nl_program_libraries(nl_string *paths, const char *program, nl_error *error)
{
    if (setenv("_PROGRAM", program, true) != 0 || setenv("_SCRIPT", python_script, true) != 0)
        return nl_fail_memory(error);
    FILE *listing = popen(command, "re");
    if (!listing)
        return nl_fail_memory(error);
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, listing) > 0;) {
        char *path = strchr(line, '/'), *address = strstr(line, " (0x");
        if (path && strstr(path, ".so"))
            nl_string_format(paths, "%.*s\n", (int)(address > path ? (size_t)(address - path) : strcspn(path, "\n")),
                             path);
    }
    free(line);
    int status = pclose(listing);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NO_SUCH_PROGRAM)
        return nl_fail(error, NESTLOG_ERROR_FILE, "cannot find the program %.800s", program);
    return !paths->failed || nl_fail_memory(error);
}
