/* What the interpreter calls as a function starts and stops. nestlog/_functions.py says which are events, once for
 * each. None of these raises, since the program would get the exception. */
#include "parts.h"

#include <dlfcn.h>

#include "base/private_api.h"
#include "rawdata/metadata.h"
#include "start.h"

enum { MOST_KNOWN = 1 << 16 }; /* a program may make code without end */

static PyObject *identify; /* gives the id of the function that is running, or 0 */
static PyObject *disable;  /* asks sys.monitoring not to call again from there */
static PyObject *known;    /* (id, code) by the code's address, which holding the code keeps unique */

static PyObject *learn(PyObject *address, PyObject *code)
{
    if (PyDict_Size(known) >= MOST_KNOWN)
        PyDict_Clear(known);
    PyObject *entry = Py_BuildValue("NO", PyObject_CallNoArgs(identify), code);
    bool is_kept = entry && PyDict_SetItem(known, address, entry) == 0;
    Py_XDECREF(entry);
    return is_kept ? entry : NULL;
}

/* So that the report can tell what the hooks have cost. */
static void count_call(void)
{
    enum { CALLS_AT_ONCE = 1 << 14 };
    static unsigned calls;
    if (++calls % CALLS_AT_ONCE == 0)
        nestlog_private_count_warnings(NL_WARNING_PYTHON_HOOKS, CALLS_AT_ONCE);
}

/* False if it is known to be no event. */
static bool pass(PyObject *code, bool is_starting)
{
    count_call();
    PyObject *address = PyLong_FromVoidPtr(code), *entry = address ? PyDict_GetItemWithError(known, address) : NULL;
    if (address && !entry)
        entry = learn(address, code);
    nestlog_id id = entry ? (nestlog_id)PyLong_AsLong(PyTuple_GetItem(entry, 0)) : 0;
    Py_XDECREF(address);
    if (!entry && PyErr_ExceptionMatches(PyExc_Exception)) /* such as too deep a recursion; Ctrl-C must get through */
        PyErr_Clear();
    if (id && is_starting)
        nl_python_begin(id);
    else if (id)
        nl_python_end(id);
    return id || !entry;
}

static PyObject *answer(PyObject *value)
{
    return PyErr_Occurred() ? NULL : nl_new_reference(value);
}

/* --- Before Python 3.12, and where other tools hold sys.monitoring --- */

static uint64_t hooked_threads;

enum { ON_CALL = 0, ON_RETURN = 3 };
typedef int profile_function(PyObject *unused, PyFrameObject *frame, int what, PyObject *value);

static int profile(PyObject *unused, PyFrameObject *frame, int what, PyObject *value)
{
    (void)unused, (void)value;
    if (what != ON_CALL && what != ON_RETURN)
        return 0;
    PyObject *code = (PyObject *)PyFrame_GetCode(frame);
    pass(code, what == ON_CALL);
    Py_DECREF(code);
    return PyErr_Occurred() ? -1 : 0;
}

/* For sys.setprofile, which would drop it at the limit of recursion. So at a thread's first call it makes way for a
 * hook in C. The function for that is outside the stable ABI, but has the same form in 3.9 to 3.14. */
static PyObject *on_profile(PyObject *module, PyObject *arguments)
{
    PyObject *frame, *value;
    const char *what;
    if (!PyArg_ParseTuple(arguments, "OsO", &frame, &what, &value))
        return NULL;
    void *set = dlsym(RTLD_DEFAULT, "PyEval_SetProfile");
    PyObject *self = PyObject_GetAttrString(module, "on_profile"); /* for sys.getprofile */
    hooked_threads++;
    if (set && self)
        (__extension__(void (*)(profile_function *, PyObject *)) set)(profile, self);
    if (self && strncmp(what, "c_", 2) != 0)
        profile(NULL, (PyFrameObject *)frame, strcmp(what, "call") == 0 ? ON_CALL : ON_RETURN, value);
    Py_XDECREF(self);
    return answer(Py_None);
}

/* Python numbers its threads' states from 1, so a new one tells how many there have been. */
static PyObject *warn_of_unhooked_threads(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyThreadState *state = PyThreadState_New(PyInterpreterState_Get());
    if (!state)
        return nl_none();
    uint64_t earlier = PyThreadState_GetID(state) - 1;
    PyThreadState_Clear(state);
    PyThreadState_Delete(state);
    if (earlier > hooked_threads)
        nestlog_private_count_warnings(NL_WARNING_UNHOOKED_THREADS, earlier - hooked_threads);
    return nl_none();
}

/* --- Since then --- */

/* For sys.monitoring: (code, ...). The two for exceptions may not be disabled. */
#define MONITOR(name, is_starting, may_disable)                                           \
    static PyObject *name(PyObject *module, PyObject *const *arguments, Py_ssize_t count) \
    {                                                                                     \
        (void)module;                                                                     \
        bool is_needed = !count || pass(arguments[0], is_starting);                       \
        return answer(!is_needed && (may_disable) ? disable : Py_None);                   \
    }
MONITOR(on_start, true, true)
MONITOR(on_stop, false, true)
MONITOR(on_throw, true, false)
MONITOR(on_unwind, false, false)

/* --- Start and end --- */

static PyObject *prepare_hooks(PyObject *module, PyObject *arguments)
{
    (void)module;
    if (!PyArg_ParseTuple(arguments, "OO", &identify, &disable))
        return NULL;
    Py_INCREF(identify);
    Py_INCREF(disable);
    return nl_none();
}

static PyObject *warn_of_greenlets(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    nestlog_private_count_warnings(NL_WARNING_GREENLETS, 1);
    return nl_none();
}

static nestlog_id exit_event;

static void end_exit(void)
{
    nl_python_end(exit_event);
}

/* Python calls its exit functions last to first, so this one ends before mpi4py's has the report written. */
static PyObject *time_exit(PyObject *module, PyObject *argument)
{
    (void)module;
    if (!PyArg_Parse(argument, "i", &exit_event))
        return NULL;
    if (nl_has_started && Py_AtExit(end_exit) == 0)
        nl_python_begin(exit_event);
    return nl_none();
}

int nl_add_hooks(PyObject *module)
{
    static PyMethodDef functions[] = {{"prepare_hooks", prepare_hooks, METH_VARARGS},
                                      {"time_exit", time_exit, METH_O},
                                      {"on_profile", on_profile, METH_VARARGS},
                                      {"on_start", NL_METHOD(on_start), METH_FASTCALL},
                                      {"on_stop", NL_METHOD(on_stop), METH_FASTCALL},
                                      {"on_throw", NL_METHOD(on_throw), METH_FASTCALL},
                                      {"on_unwind", NL_METHOD(on_unwind), METH_FASTCALL},
                                      {"warn_of_greenlets", warn_of_greenlets, METH_NOARGS},
                                      {"warn_of_unhooked_threads", warn_of_unhooked_threads, METH_NOARGS},
                                      {0}};
    known = PyDict_New();
    return known ? PyModule_AddFunctions(module, functions) : -1;
}
