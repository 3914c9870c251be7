find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# A file of Python tests, such as mpi/reduce for mpi/test_reduce.py. The labels `sanitize` and `threads` choose it
# for the builds with those sanitizers, and `slow` leaves it to `./dev test all`.
function(nl_python_test name)
    string(REPLACE "/" "/test_" file ${name}.py)
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m support.runner ${file} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests)
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77 LABELS "${ARGN}"
        ENVIRONMENT "NESTLOG_BUILD=${PROJECT_BINARY_DIR};NESTLOG_MPIEXEC=${MPIEXEC_EXECUTABLE};NESTLOG_SANITIZERS=${NESTLOG_SANITIZE}")
endfunction()

# nl_test_program(SOURCE LIBRARY...). The tests of one that this build lacks are skipped.
function(nl_test_program source)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_link_libraries(${name} ${ARGN})
endfunction()

# A program for libFuzzer, and the Python test that runs it.
function(nl_fuzzer name test)
    if(NESTLOG_SANITIZE MATCHES "fuzzer-no-link")
        add_executable(${name} ${name}.c)
        target_link_libraries(${name} nl_common nl_base nl_profile nl_readers nl_viewers)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
        nl_python_test(${test} sanitize)
    else() # compiled all the same, for the warnings and the linter
        add_library(${name} OBJECT ${name}.c)
        target_link_libraries(${name} nl_common)
    endif()
endfunction()

add_executable(play support/play.c)
target_compile_definitions(play PRIVATE _GNU_SOURCE)
target_include_directories(play PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(play nestlog Threads::Threads m)

nl_python_test(support/runner)

foreach(folder bench unit mpi scale command faults adapters python stacks files heap endings sites matrix browser install docs)
    add_subdirectory(${folder})
endforeach()

# What the tests with the label `threads` run.
add_custom_target(threaded_tests)
add_dependencies(threaded_tests nestlog-command play busy_workers short_threads racing_inits churn
                 unit_adapter_api unit_control unit_fast_path unit_heap unit_statistics unit_threads)
foreach(target nestlog-mpi-preload nestlog-start shared_requests sampled_threads starts_when_loaded)
    if(TARGET ${target})
        add_dependencies(threaded_tests ${target})
    endif()
endforeach()
