/* What is added to the open event: amounts, and the iterations of a loop. */
#include "parts.h"

#include "start.h"
#include "text.h"

typedef struct {
    PyObject ob_base;
    nestlog_metric id;
} metric;

static PyTypeObject *metric_type;

static bool take_amount(PyObject *argument, double *amount)
{
    nl_start_once();
    *amount = PyFloat_AsDouble(argument);
    return *amount != -1 || !PyErr_Occurred();
}

static PyObject *add(metric *self, PyObject *argument)
{
    double amount;
    if (!take_amount(argument, &amount))
        return NULL;
    nestlog_add(self->id, amount);
    return nl_none();
}

static PyObject *flops(PyObject *module, PyObject *argument)
{
    (void)module;
    double count;
    if (!take_amount(argument, &count))
        return NULL;
    nestlog_flops(count);
    return nl_none();
}

static PyObject *iteration(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    nl_start_once();
    nestlog_iteration();
    return nl_none();
}

static PyObject *make_metric(__typeof__(nestlog_counter) *make, const char *format, PyObject *arguments,
                             PyObject *keywords)
{
    static char *names[] = {"path", "unit", "label", "description", NULL};
    const char *path, *unit = NULL, *label = NULL, *description = NULL;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, format, names, &path, &unit, &label, &description))
        return NULL;
    nestlog_metric id = make(path, unit);
    if (!id || nestlog_describe(id, label, description) != NESTLOG_OK)
        return nl_raise(PyExc_ValueError);
    PyObject *made = PyType_GenericAlloc(metric_type, 0);
    if (made)
        ((metric *)made)->id = id;
    return made;
}

static PyObject *counter(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return make_metric(nestlog_counter, "s|z$zz:counter", arguments, keywords);
}

static PyObject *gauge(PyObject *module, PyObject *arguments, PyObject *keywords)
{
    (void)module;
    return make_metric(nestlog_gauge, "s|z$zz:gauge", arguments, keywords);
}

int nl_add_metrics(PyObject *module)
{
    static PyMethodDef methods[] = {
        {"add", NL_METHOD(add), METH_O,
         "add($self, amount, /)\n--\n\nAdds to a counter, or gives a gauge a reading, in the open event."},
        {0}};
    static PyType_Slot slots[] = {{Py_tp_doc, "A counter or a gauge."}, {Py_tp_methods, methods}, {0}};
    static PyType_Spec type = {"nestlog.Metric", sizeof(metric), .flags = Py_TPFLAGS_DEFAULT, .slots = slots};
    static PyMethodDef functions[] = {
        {"counter", NL_METHOD(counter), METH_VARARGS | METH_KEYWORDS,
         "counter(path, unit=None, *, label=None, description=None)\n--\n\nA metric that is summed."},
        {"gauge", NL_METHOD(gauge), METH_VARARGS | METH_KEYWORDS,
         "gauge(path, unit=None, *, label=None, description=None)\n--\n\nA metric that keeps its maximum."},
        {"flops", flops, METH_O, "flops(count, /)\n--\n\nAdds floating-point operations to the open event."},
        {"iteration", iteration, METH_NOARGS, "iteration()\n--\n\nThe open event is a loop, and an iteration starts."},
        {0}};
    metric_type = (PyTypeObject *)PyType_FromSpec(&type);
    return metric_type && PyModule_AddType(module, metric_type) == 0 ? PyModule_AddFunctions(module, functions) : -1;
}
