/* Python, as far as one binary can use it in 3.9 and every later version. Include this first. */
#pragma once

#define Py_LIMITED_API 0x03090000
#include <Python.h>

/* These two are in 3.9 as they are now, and joined the stable ABI in 3.10. */
#ifndef METH_FASTCALL
#define METH_FASTCALL 0x0080
#endif
#include <pyframe.h> /* PyFrame_GetCode */

/* Python's tables hold functions of every signature under one type. */
#define NL_METHOD(function) ((PyCFunction)(void (*)(void))(function))
#define NL_SLOT(function) (__extension__(void *)(function))

/* Not by Py_RETURN_NONE, which in the headers of 3.12 takes no reference, whatever version is asked for. */
static inline PyObject *nl_new_reference(PyObject *object)
{
    Py_INCREF(object);
    return object;
}

static inline PyObject *nl_none(void)
{
    return nl_new_reference(Py_None);
}
