/* Between Python's strings and the library's. */
#pragma once

#include "stable_abi.h"

#include <nestlog/record.h>

/* A converter for "O&" that gives a new bytes object, which the caller releases, also if a later argument fails. It
 * takes a name made from a file's, whose bytes need not be UTF-8. */
static inline int nl_to_utf8(PyObject *text, void *bytes)
{
    if (!PyUnicode_Check(text)) {
        PyErr_Format(PyExc_TypeError, "a name must be a str, not %R", text);
        return 0;
    }
    PyObject *encoded = *(PyObject **)bytes = PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape");
    return encoded && PyBytes_AsStringAndSize(encoded, &(char *){0}, NULL) == 0; /* which refuses a NUL */
}

/* Raises what the library has to say of its latest failure. Returns NULL. */
static inline PyObject *nl_raise(PyObject *type)
{
    return PyErr_Format(type, "%s", nestlog_last_error());
}
