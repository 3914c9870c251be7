foreach(name marks ranks functions profiles wheel)
    nl_python_test(python/${name})
endforeach()
set_tests_properties(python/wheel PROPERTIES COST 100) # the long tests start first
