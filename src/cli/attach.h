/* The environment under which a program loads the adapters without being changed. */
#ifndef NL_CLI_ATTACH_H
#define NL_CLI_ATTACH_H

#include "base/error.h"

/* Adds every adapter that lies beside this command to the environment, and keeps what the user has put there. */
bool nl_attach_adapters(nl_error *error);

#endif
