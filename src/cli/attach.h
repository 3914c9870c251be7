/* The environment under which a program loads the adapters without being changed. */
#ifndef NL_CLI_ATTACH_H
#define NL_CLI_ATTACH_H

#include <limits.h>

#include "base/error.h"

#define NL_NVTX_ADAPTER "libnestlog-nvtx.so"

/* The folder of the libraries, from where the command lies now, so that an installed tree can be moved. */
bool nl_find_libraries(char folder[PATH_MAX], nl_error *error);

/* Adds every adapter that lies beside this command to the environment, and keeps what the user has put there. */
bool nl_attach_adapters(nl_error *error);

#endif
