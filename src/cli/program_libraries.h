#pragma once

#include "base/error.h"

/* Adds the path of each shared library that the program would load, a line each, without running it. For a Python, they
 * are those that mpi4py and petsc4py bring. */
bool nl_program_libraries(nl_string *paths, const char *program, nl_error *error);
