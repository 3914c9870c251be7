function(nl_adapter_target target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    target_compile_options(${target} PRIVATE -fno-plt "$<$<CONFIG:>:-O2>")
    target_link_libraries(${target} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    # Never unloaded: other libraries keep pointers to its callbacks.
    target_link_options(${target} PRIVATE LINKER:-z,nodelete)
    if(NOT NESTLOG_SANITIZE) # so that a direct call of MPI or PETSc does not link
        target_link_options(${target} PRIVATE LINKER:-z,defs)
    endif()
endfunction()

# What every adapter may use beside the library. Each takes only the files that it calls, so a shim needs only libc.
add_library(nl_adapter_support STATIC shared/id_cache.c shared/open_events.c
            ../base/ancestry.c ../base/array.c ../base/debug.c ../base/descriptors.c ../base/launch.c ../base/lookup.c
            ../base/site.c ../base/switch.c ../base/without.c
            ../loader/family.c ../loader/object.c ../loader/scope.c ../loader/symbols.c)
nl_adapter_target(nl_adapter_support)

# A library that goes into every process (shared/shim.h). Its entries are only jumps if they are optimised.
function(nl_shim target)
    set(shared ${PROJECT_SOURCE_DIR}/src/adapters/shared)
    add_library(${target} SHARED ${ARGN} ${shared}/binding.c ${shared}/shim.c ${shared}/../../loader/hook/loads.c)
    nl_adapter_target(${target})
    target_compile_options(${target} PRIVATE -O2)
    target_link_libraries(${target} PRIVATE nl_adapter_support)
    target_link_options(${target} PRIVATE LINKER:-z,separate-code) # its table of symbols is written to, and code must not be
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "") # the loader would look there for the C library
endfunction()

# A library that records. It is linked to nestlog, and not to the MPI that a program gets with that.
function(nl_adapter target type)
    add_library(${target} ${type} ${ARGN})
    nl_adapter_target(${target})
    target_link_libraries(${target} PRIVATE nl_adapter_support $<TARGET_LINKER_FILE:nestlog>)
    add_dependencies(${target} nestlog)
    set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endfunction()

# One that a shim loads (loader/backend.h), as lib/nestlog/NAME.so.
function(nl_backend name)
    nl_adapter(nl_${name} MODULE ${ARGN})
    set_target_properties(nl_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name} INSTALL_RPATH "$ORIGIN/.."
                          LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/nestlog)
    install(TARGETS nl_${name} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/nestlog)
endfunction()

find_package(Python3 3.7 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_subdirectory(mpi)
    target_sources(nestlog-mpi-preload PRIVATE kokkos/old_variable.c)
else()
    message(WARNING "nestlog: no MPI adapter, and so no `nestlog run`, because building it needs Python 3.7")
endif()

# What must happen before main, in a run with stacks or without the MPI adapter.
add_library(nestlog-start SHARED kokkos/old_variable.c ../loader/hook/loads.c stacks/signal_stacks.c stacks/start.c)
nl_adapter_target(nestlog-start)
target_link_libraries(nestlog-start PRIVATE nl_adapter_support)
set_target_properties(nestlog-start PROPERTIES INSTALL_RPATH "")
install(TARGETS nestlog-start)

if(PKG_CONFIG_FOUND)
    add_subdirectory(petsc)
endif()

nl_adapter(nestlog-kokkos SHARED kokkos/names.c kokkos/spaces.c kokkos/tool.c)
install(TARGETS nestlog-kokkos)

nl_adapter(nestlog-openmp SHARED openmp/binding.c openmp/names.c openmp/regions.c openmp/tool.c)
install(TARGETS nestlog-openmp)

find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
          PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(NVTX_INCLUDE_DIR)
    message(STATUS "nestlog: with NVTX")
    nl_adapter(nestlog-nvtx SHARED nvtx/injection.c nvtx/names.c nvtx/payloads.c nvtx/ranges.c)
    target_include_directories(nestlog-nvtx SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
    install(TARGETS nestlog-nvtx)
endif()
