/* The parts of the module nestlog._native. Each adds its names, and returns -1 with an exception if it cannot. */
#pragma once

#include "stable_abi.h"

int nl_add_marks(PyObject *module);
int nl_add_metrics(PyObject *module);
int nl_add_hooks(PyObject *module);
int nl_add_report(PyObject *module);
