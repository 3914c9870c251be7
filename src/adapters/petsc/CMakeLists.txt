include(CheckCSourceCompiles)

# PETSc's header refuses any MPI but its own, as when a machine has two. Our mpi.h goes first, since PETSc's prefix
# may hold the other.
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
foreach(folder IN LISTS MPI_C_INCLUDE_DIRS NL_PETSC_INCLUDE_DIRS)
    string(APPEND CMAKE_REQUIRED_FLAGS " -isystem \"${folder}\"")
endforeach()
check_c_source_compiles([[
#include <petscsys.h>
#if !defined(PETSC_USE_LOG) || defined(PETSC_HAVE_MPIUNI)
#error
#endif
int main(void) { return 0; }
]] NL_PETSC_${NL_PETSC_VERSION}_FITS)
if(NOT NL_PETSC_${NL_PETSC_VERSION}_FITS)
    message(STATUS "nestlog: no PETSc adapter, because PETSc ${NL_PETSC_VERSION} was built with another MPI or no logging")
    return()
endif()
message(STATUS "nestlog: with PETSc ${NL_PETSC_VERSION}")

# Not linked to PETSc: see symbols.h. Of callbacks.c and handler.c, the one for other versions is empty.
nl_adapter(petsc attach.c callbacks.c events.c handler.c ../symbols.c)
target_include_directories(nestlog-petsc SYSTEM PRIVATE ${NL_PETSC_INCLUDE_DIRS})
install(TARGETS nestlog-petsc)
