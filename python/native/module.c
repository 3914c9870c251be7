#include "base/debug.h"
#include "parts.h"

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "nestlog._native", .m_size = -1};
    nl_debug("the Python package has attached");
    PyObject *module = PyModule_Create(&definition);
    if (module && (nl_add_marks(module) || nl_add_metrics(module) || nl_add_hooks(module) || nl_add_report(module)))
        Py_CLEAR(module);
    return module;
}
