/* Each `with` binds __enter__ and __exit__ to its object anew, which would be a third of what a mark costs. */
#pragma once

#include "stable_abi.h"

#include <stdbool.h>

/* Gives the type a method that each of its objects holds at `offset`, already bound. False with an exception. */
bool nl_add_bound_method(PyTypeObject *type, PyMethodDef *method, size_t offset);
