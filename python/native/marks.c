/* Events and stages. A mark is only an id, so one object serves every use of a name, on every thread. */
#include "parts.h"

#include "bound_method.h"
#include "start.h"
#include "text.h"

typedef struct {
    PyObject ob_base;
    nestlog_id id;
    PyObject *enter, *leave; /* its methods, bound once. They refer to it, so it lasts as long as its name does. */
} mark;

static PyTypeObject *mark_type;
static PyObject *known_events, *known_stages; /* by name */

static PyObject *enter(mark *self, PyObject *unused)
{
    (void)unused;
    nl_python_begin(self->id);
    return nl_none();
}

static PyObject *leave(mark *self, PyObject *const *exception, Py_ssize_t count)
{
    (void)exception, (void)count;
    if (!nl_python_end(self->id))
        nestlog_end(self->id); /* for the warning */
    return nl_none();
}

static PyMethodDef enter_method = {"__enter__", NL_METHOD(enter), METH_NOARGS},
                   leave_method = {"__exit__", NL_METHOD(leave), METH_FASTCALL};

static PyObject *call_decorators(const char *function, PyObject *first, PyObject *second)
{
    PyObject *module = PyImport_ImportModule("nestlog._decorators");
    PyObject *result = module ? PyObject_CallMethod(module, function, "OO", first, second) : NULL;
    Py_XDECREF(module);
    return result;
}

static PyObject *decorate(PyObject *self, PyObject *arguments, PyObject *keywords)
{
    static char *names[] = {"", NULL};
    PyObject *function;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O:Mark", names, &function))
        return NULL;
    return call_decorators("decorate", self, function);
}

static PyObject *get_id(mark *self, void *unused)
{
    (void)unused;
    return PyLong_FromLong(self->id);
}

/* --- Making them --- */

static PyObject *refuse_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)type, (void)arguments, (void)keywords;
    return PyErr_Format(PyExc_TypeError, "a Mark comes from nestlog.event or nestlog.stage");
}

static PyObject *new_mark(nestlog_id id)
{
    PyObject *object = PyType_GenericAlloc(mark_type, 0);
    mark *made = (mark *)object;
    if (!made)
        return NULL;
    made->id = id;
    made->enter = PyCFunction_New(&enter_method, object);
    made->leave = made->enter ? PyCFunction_New(&leave_method, object) : NULL;
    if (!made->leave)
        Py_CLEAR(object);
    return object;
}

static PyObject *register_mark(nestlog_kind kind, PyObject *known, PyObject *name, const char *category)
{
    PyObject *bytes = NULL;
    bool is_text = nl_to_utf8(name, &bytes);
    nestlog_id id = is_text ? nestlog_register(kind, PyBytes_AsString(bytes), SIZE_MAX, category) : 0;
    Py_XDECREF(bytes);
    if (!id)
        return is_text ? nl_raise(PyExc_ValueError) : NULL;
    PyObject *found = PyDict_GetItem(known, name), *made = found ? nl_new_reference(found) : new_mark(id);
    if (made && PyDict_SetItem(known, name, made) < 0)
        Py_CLEAR(made);
    return made;
}

static PyObject *find_mark(nestlog_kind kind, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    PyObject *known = kind == NESTLOG_STAGE ? known_stages : known_events;
    PyObject *found = count == 1 && !keywords ? PyDict_GetItemWithError(known, arguments[0]) : NULL;
    if (found)
        return nl_new_reference(found);
    PyErr_Clear();

    const char *function = kind == NESTLOG_STAGE ? "stage" : "event", *category = NULL;
    bool has_category = keywords && PyTuple_Size(keywords) == 1 &&
                        PyUnicode_CompareWithASCIIString(PyTuple_GetItem(keywords, 0), "category") == 0;
    if (count != 1 || (keywords && !has_category))
        return PyErr_Format(PyExc_TypeError, "%s() takes a name, and the keyword category", function);
    if (has_category && !PyArg_Parse(arguments[1], "z", &category))
        return NULL;
    bool is_function = PyCallable_Check(arguments[0]) || PyObject_HasAttrString(arguments[0], "__func__");
    if (keywords || !is_function)
        return register_mark(kind, known, arguments[0], category);
    return call_decorators("decorate_by_own_name", kind == NESTLOG_STAGE ? Py_True : Py_False, arguments[0]);
}

static PyObject *event(PyObject *module, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    (void)module;
    return find_mark(NESTLOG_EVENT, arguments, count, keywords);
}

static PyObject *stage(PyObject *module, PyObject *const *arguments, Py_ssize_t count, PyObject *keywords)
{
    (void)module;
    return find_mark(NESTLOG_STAGE, arguments, count, keywords);
}

/* --- For generators and coroutines --- */

static PyObject *resume(PyObject *module, PyObject *ids)
{
    (void)module;
    int depth = nl_open_count();
    for (Py_ssize_t i = 0; i < PyTuple_Size(ids); i++)
        nl_python_begin((nestlog_id)PyLong_AsLong(PyTuple_GetItem(ids, i)));
    return PyErr_Occurred() ? NULL : PyLong_FromLong(depth);
}

static PyObject *suspend(PyObject *module, PyObject *argument)
{
    (void)module;
    int depth;
    if (!PyArg_Parse(argument, "i", &depth))
        return NULL;
    int count = depth >= 0 && depth < nl_open_count() ? nl_open_count() - depth : 0;
    PyObject *ids = PyTuple_New(count);
    while (count--) {
        nestlog_id id = nl_open_at(depth + count);
        nl_python_end(id);
        PyObject *number = ids ? PyLong_FromLong(id) : NULL;
        if (!number || PyTuple_SetItem(ids, count, number) < 0)
            Py_CLEAR(ids);
    }
    return ids;
}

int nl_add_marks(PyObject *module)
{
    static PyGetSetDef attributes[] = {{"_id", (getter)get_id}, {0}};
    static PyType_Slot slots[] = {{Py_tp_doc, "An event or a stage: a context manager, and a decorator."},
                                  {Py_tp_new, NL_SLOT(refuse_new)},
                                  {Py_tp_getset, attributes},
                                  {Py_tp_call, NL_SLOT(decorate)},
                                  {0}};
    static PyType_Spec type = {"nestlog.Mark", sizeof(mark), .flags = Py_TPFLAGS_DEFAULT, .slots = slots};
    static PyMethodDef functions[] = {
        {"event", NL_METHOD(event), METH_FASTCALL | METH_KEYWORDS,
         "event(name, /, *, category=None)\n--\n\nA named piece of work, for `with` or to decorate a function."},
        {"stage", NL_METHOD(stage), METH_FASTCALL | METH_KEYWORDS,
         "stage(name, /, *, category=None)\n--\n\nA phase of the run, for `with` or to decorate a function."},
        {"resume", resume, METH_O, "Opens these ids, and returns how many were open before."},
        {"suspend", suspend, METH_O, "Closes all but that many, and returns their ids."},
        {0}};
    bool is_made = (known_events = PyDict_New()) && (known_stages = PyDict_New()) &&
                   (mark_type = (PyTypeObject *)PyType_FromSpec(&type)) &&
                   nl_add_bound_method(mark_type, &enter_method, offsetof(mark, enter)) &&
                   nl_add_bound_method(mark_type, &leave_method, offsetof(mark, leave));
    return is_made && PyModule_AddType(module, mark_type) == 0 ? PyModule_AddFunctions(module, functions) : -1;
}
