# A sanitizer's runtime cannot be loaded late, so such a build has an interpreter that is linked to it.
if(NESTLOG_SANITIZE)
    pkg_check_modules(EMBEDDED_PYTHON REQUIRED IMPORTED_TARGET python3-embed)
    nl_test_program(sanitized_python.c PkgConfig::EMBEDDED_PYTHON)
endif()

foreach(name marks ranks functions profiles)
    nl_python_test(python/${name} sanitize)
endforeach()
nl_python_test(python/workers)
nl_python_test(python/wheel slow)
set_tests_properties(python/wheel PROPERTIES COST 100) # the long tests start first
