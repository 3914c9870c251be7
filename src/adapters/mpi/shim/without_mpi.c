/* With stacks, a program that has no MPI has something to record too. If it loads one later, that init takes over. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "adapters/shared/shim.h"
#include "base/launch.h"
#include "loader/symbols.h"

static bool is_shell(const char *name)
{
    static const char *const shells[] = {"sh", "bash", "dash", "zsh", "ksh", "csh", "tcsh", "env"};
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++)
        if (strcmp(name, shells[i]) == 0)
            return true;
    return false;
}

static bool asks_for_stacks(const char *setting)
{
    setting += strspn(setting, " \t");
    return (*setting && strchr("123456789yYtT", *setting)) || strncasecmp(setting, "on", 2) == 0;
}

__attribute__((constructor)) static void start_without_mpi(void)
{
    const char *stacks = getenv("NESTLOG_STACKS");
    nl_launch run;
    char folder[PATH_MAX], path[PATH_MAX + 32];
    if (!stacks || !asks_for_stacks(stacks) || !nl_launch_read(&run) || run.first_process != getpid() ||
        is_shell(program_invocation_short_name) || nl_find_symbol("PMPI_Initialized") ||
        !nl_shim_folder(folder, sizeof folder))
        return;
    snprintf(path, sizeof path, "%s/../libnestlog.so.0", folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL),
         *start = library ? dlsym(library, "nestlog_init_without_mpi") : NULL;
    if (start)
        (__extension__(int (*)(void)) start)();
}
