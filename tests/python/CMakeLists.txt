foreach(name marks ranks functions profiles wheel)
    nl_python_test(python/${name})
endforeach()
