set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(bench_timing STATIC timing.c)
target_link_libraries(bench_timing PUBLIC nl_common)

add_executable(bench_recording recording.c)
target_link_libraries(bench_recording nestlog bench_timing)
