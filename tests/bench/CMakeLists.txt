set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(bench_timing STATIC timing.c)
target_link_libraries(bench_timing PUBLIC nl_common)

add_executable(bench_recording recording.c)
target_link_libraries(bench_recording nestlog bench_timing)

# part_peer.py builds the same source for PETSc, which may have an MPI of its own.
add_executable(bench_side_by_side side_by_side.c)
target_link_libraries(bench_side_by_side nestlog bench_timing)
