#include "bound_method.h"

typedef struct {
    PyObject ob_base;
    PyTypeObject *owner;
    PyObject *unbound; /* for those who ask the type, as contextlib.ExitStack does */
    size_t offset;
} descriptor;

static PyObject *get(descriptor *self, PyObject *object, PyObject *type)
{
    (void)type;
    bool holds_it = object && Py_TYPE(object) == self->owner;
    return nl_new_reference(holds_it ? *(PyObject **)((char *)object + self->offset) : self->unbound);
}

bool nl_add_bound_method(PyTypeObject *type, PyMethodDef *method, size_t offset)
{
    static PyType_Slot slots[] = {{Py_tp_descr_get, NL_SLOT(get)}, {0}};
    static PyType_Spec spec = {"nestlog.BoundMethod", sizeof(descriptor), .flags = Py_TPFLAGS_DEFAULT, .slots = slots};
    static PyObject *descriptor_type;
    if (!descriptor_type && !(descriptor_type = PyType_FromSpec(&spec)))
        return false;
    PyObject *object = PyType_GenericAlloc((PyTypeObject *)descriptor_type, 0);
    descriptor *made = (descriptor *)object;
    if (!made)
        return false;
    made->owner = type;
    made->offset = offset;
    made->unbound = PyDescr_NewMethod(type, method);
    bool is_set = made->unbound && PyObject_SetAttrString((PyObject *)type, method->ml_name, object) == 0;
    Py_DECREF(object);
    return is_set;
}
