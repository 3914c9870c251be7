/* The environment under which a program loads the adapters without being changed. */
#pragma once

#include <limits.h>

#include "base/error.h"
#include "cli/request.h"

#define NL_NVTX_ADAPTER "libnestlog-nvtx.so"
#define NL_KOKKOS_ADAPTER "libnestlog-kokkos.so"
#define NL_OPENMP_ADAPTER "libnestlog-openmp.so"
#define NL_PYTHON_PACKAGE NL_PYTHON_FOLDER "/nestlog"

/* The folder of the libraries, from where the command lies now, so that an installed tree can be moved. */
bool nl_find_libraries(char folder[PATH_MAX], nl_error *error);

/* The path to preload for a site. */
bool nl_find_site_shim(char path[PATH_MAX], nl_error *error);

/* Adds every adapter that lies beside this command to the environment, and keeps what the user has put there. */
bool nl_attach_adapters(const nl_request *request, nl_error *error);
