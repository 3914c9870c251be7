foreach(name recover spool status)
    nl_python_test(faults/${name} sanitize)
endforeach()
