set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(bench_timing STATIC timing.c)
target_link_libraries(bench_timing PUBLIC nl_common)

add_executable(bench_recording recording.c)
target_link_libraries(bench_recording nestlog bench_timing)

add_executable(bench_files files.c)
target_link_libraries(bench_files nestlog bench_timing ${CMAKE_DL_LIBS})

add_executable(bench_memory memory.c)
target_link_libraries(bench_memory nestlog bench_timing ${CMAKE_DL_LIBS})
target_compile_options(bench_memory PRIVATE -fno-plt) # so that both ways are one indirect call

# part_peer.py builds the same source for PETSc, which may have an MPI of its own.
add_executable(bench_side_by_side side_by_side.c)
target_link_libraries(bench_side_by_side nestlog bench_timing)

if(TARGET nestlog::mpi)
    add_executable(bench_wrapped_calls wrapped_calls.c)
    target_link_libraries(bench_wrapped_calls nestlog::mpi bench_timing)
    add_executable(bench_stacks stacks.c)
    target_link_libraries(bench_stacks nestlog::mpi bench_timing)
endif()

add_executable(bench_latency latency.c)
target_link_libraries(bench_latency MPI::MPI_C bench_timing)

add_executable(bench_lockstep lockstep.c)
target_link_libraries(bench_lockstep nestlog)

nl_python_test(bench/figures)
