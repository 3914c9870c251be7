/* The calls about the whole run. A communicator is its handle here. */
#include "parts.h"

#include "base/private_api.h"
#include "start.h"
#include "text.h"
#include "world.h"

bool nl_has_started;

/* The library prints what is wrong, and records all the same. */
static PyObject *init(PyObject *module, PyObject *argument)
{
    (void)module;
    nl_comm_handle comm = (nl_comm_handle)PyLong_AsUnsignedLongLongMask(argument);
    if (PyErr_Occurred())
        return NULL;
    nl_has_started = true;
    PyThreadState *thread = PyEval_SaveThread();
    nestlog_init(comm);
    PyEval_RestoreThread(thread);
    return nl_none();
}

static PyObject *view(PyObject *module, PyObject *arguments)
{
    (void)module;
    unsigned long long comm;
    const char *outputs;
    if (!PyArg_ParseTuple(arguments, "Ky", &comm, &outputs))
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    nestlog_status status = nestlog_view((nl_comm_handle)comm, *outputs ? outputs : NULL);
    PyEval_RestoreThread(thread);
    return status == NESTLOG_OK ? nl_none()
                                : nl_raise(status == NESTLOG_ERROR_FILE ? PyExc_OSError : PyExc_RuntimeError);
}

static PyObject *set_metadata(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *key, *value;
    if (!PyArg_ParseTuple(arguments, "ss:set_metadata", &key, &value))
        return NULL;
    return nestlog_set_metadata(key, value) == NESTLOG_OK ? nl_none() : nl_raise(PyExc_ValueError);
}

#define WITHOUT_ARGUMENTS(name, result)                       \
    static PyObject *name(PyObject *module, PyObject *unused) \
    {                                                         \
        (void)module, (void)unused;                           \
        return result;                                        \
    }
WITHOUT_ARGUMENTS(open_root, (nestlog_here(), nl_none()))
WITHOUT_ARGUMENTS(start, (nl_start_once(), nl_none()))
WITHOUT_ARGUMENTS(reset, (nestlog_reset(), nl_none()))
WITHOUT_ARGUMENTS(join_ranks, (nestlog_private_join_ranks(), nl_none()))
WITHOUT_ARGUMENTS(finalize_all, (nestlog_private_finalize_all(), nl_none()))
WITHOUT_ARGUMENTS(expect_worker, (nestlog_private_expect_worker(), nl_none()))
WITHOUT_ARGUMENTS(forget_start, (nl_has_started = false, nl_none()))
WITHOUT_ARGUMENTS(has_started, PyBool_FromLong(nl_has_started))
WITHOUT_ARGUMENTS(world, PyLong_FromUnsignedLongLong(nl_world()))
WITHOUT_ARGUMENTS(world_size, PyLong_FromLong(nl_world_size()))
WITHOUT_ARGUMENTS(has_mpi_adapter, PyBool_FromLong(nl_has_mpi_adapter()))

int nl_add_report(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"init", init, METH_O},
        {"view", view, METH_VARARGS},
        {"set_metadata", set_metadata, METH_VARARGS,
         "set_metadata(key, value, /)\n--\n\nStores a fact about the run in the profile."},
        {"reset", reset, METH_NOARGS, "reset()\n--\n\nForgets what this process has recorded, such as a warm-up."},
        {"open_root", open_root, METH_NOARGS},
        {"start", start, METH_NOARGS},
        {"join_ranks", join_ranks, METH_NOARGS},
        {"finalize_all", finalize_all, METH_NOARGS},
        {"expect_worker", expect_worker, METH_NOARGS},
        {"forget_start", forget_start, METH_NOARGS},
        {"has_started", has_started, METH_NOARGS},
        {"world", world, METH_NOARGS},
        {"world_size", world_size, METH_NOARGS},
        {"has_mpi_adapter", has_mpi_adapter, METH_NOARGS},
        {0}};
    if (PyModule_AddStringConstant(module, "version", nestlog_version()) < 0)
        return -1;
    return PyModule_AddFunctions(module, functions);
}
