/* The shim that `nestlog env` puts into every process of a site (base/site.h). */
#include <dlfcn.h>
#include <stdlib.h>

#include "adapters/mpi/shim/role.h"
#include "base/site.h"
#include "base/switch.h"
#include "loader/export.h"

__attribute__((constructor)) static void keep_silent(void)
{
    nl_site_silence();
}

/* It gives way to a shim of the user's own. */
bool nl_role_wants_recording(void)
{
    const char *outputs = getenv(NL_SITE_OUTPUT);
    bool has_users_shim = dlsym(RTLD_DEFAULT, "nestlog_mpi_shim");
    dlerror();
    return outputs && *outputs && nl_is_switched_on() && !has_users_shim;
}

bool nl_role_start(const nl_backend *backend)
{
    return backend->start_for_site();
}

/* The module puts it in ASAN_OPTIONS too, but a job's script may well replace those. */
NL_EXPORT const char *__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return NL_ASAN_OPTION;
}
