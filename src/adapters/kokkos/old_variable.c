/* Before 3.7, Kokkos looks for a tool in another variable than the one that `nestlog run` sets. Since then it prints a
 * line if that old one is set, and aborts if the two differ. So each process sets them for the Kokkos that it has.
 * This file is part of the preloaded libraries, since the adapter itself would come too late. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/without.h"

#define NEW "KOKKOS_TOOLS_LIBS"
#define OLD "KOKKOS_PROFILE_LIBRARY"

/* By the type that Kokkos::initialize takes. */
static bool has_old_kokkos(void)
{
    bool is_old = dlsym(RTLD_DEFAULT, "_ZN6Kokkos10initializeENS_13InitArgumentsE") &&
                  !dlsym(RTLD_DEFAULT, "_ZN6Kokkos10initializeERKNS_22InitializationSettingsE");
    dlerror();
    return is_old;
}

__attribute__((constructor)) static void choose_variable(void)
{
    const char *tool = getenv(NEW), *old_tool = getenv(OLD);
    if (!tool || !strstr(tool, "/libnestlog-kokkos.so"))
        return;
    bool has_other_tool = old_tool && strcmp(old_tool, tool) != 0; /* which a script of the user's has named since */
    if (has_other_tool || nl_is_left_out(NL_ADAPTER_KOKKOS))
        unsetenv(NEW);
    else if (has_old_kokkos())
        setenv(OLD, tool, true);
}
