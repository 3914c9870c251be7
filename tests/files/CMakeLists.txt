if(NOT TARGET nestlog-mpi)
    return()
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

nl_test_program(file_calls.c nestlog Threads::Threads)
target_compile_options(file_calls PRIVATE -g -fno-builtin -fno-optimize-sibling-calls -Wno-unused-result)

nl_python_test(files/calls sanitize)
nl_python_test(files/languages)
nl_python_test(files/reports sanitize)
