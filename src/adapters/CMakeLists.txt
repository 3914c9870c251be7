# The library nestlog-<name>, which sees nestlog's public interface only.
function(nl_adapter name)
    add_library(nestlog-${name} SHARED ${ARGN})
    target_include_directories(nestlog-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(nestlog-${name} PRIVATE _GNU_SOURCE)
    target_compile_options(nestlog-${name} PRIVATE -fno-plt "$<$<CONFIG:>:-O2>")
    target_link_libraries(nestlog-${name} PUBLIC nestlog PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    # Never unloaded: other libraries keep pointers to its callbacks.
    target_link_options(nestlog-${name} PRIVATE LINKER:-z,nodelete)
endfunction()

add_subdirectory(mpi)

if(PKG_CONFIG_FOUND)
    pkg_check_modules(NL_PETSC QUIET IMPORTED_TARGET GLOBAL PETSc>=3.18) # a parent project may use the prefix PETSC
endif()
if(NL_PETSC_FOUND)
    add_subdirectory(petsc)
endif()

find_path(NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda
          PATH_SUFFIXES include targets/${CMAKE_SYSTEM_PROCESSOR}-linux/include)
if(NVTX_INCLUDE_DIR)
    message(STATUS "nestlog: with NVTX")
    nl_adapter(nvtx nvtx/injection.c nvtx/names.c nvtx/ranges.c)
    target_include_directories(nestlog-nvtx SYSTEM PRIVATE ${NVTX_INCLUDE_DIR})
    install(TARGETS nestlog-nvtx)
endif()
