set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(simulate job.c network.c simulate.c ${NL_LIBRARY_OBJECTS})
target_link_libraries(simulate bench_timing)

nl_python_test(scale/simulated slow)
