/* A *site* has turned nestlog on for all its users' jobs, with `nestlog env`. Those users have asked for nothing, so
 * the site has a shim and variables of its own, and theirs keep their meaning. This file needs only the C library. */
#pragma once

#include <stdbool.h>

#define NL_SITE_SHIM "libnestlog-site.so"

/* GCC's address sanitizer refuses to start behind a preloaded library, in case that replaces malloc. Ours do not. */
#define NL_ASAN_OPTION "verify_asan_link_order=0"

/* In place of NESTLOG_, in the name of any setting. */
#define NL_SITE_PREFIX "NESTLOG_SITE_"
#define NL_SITE_OUTPUT NL_SITE_PREFIX "OUTPUT"
#define NL_SITE_ARGUMENTS NL_SITE_PREFIX "ARGUMENTS"

/* The site's value in place of a variable such as NESTLOG_STACKS; or NULL. */
const char *nl_site_value(const char *variable);

/* Nothing is printed while the site's work is being done, but for NESTLOG_DEBUG. Returns what nl_stream_spare does. */
bool nl_site_silence(void);
