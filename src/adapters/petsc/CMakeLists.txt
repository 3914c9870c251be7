include(CheckCSourceCompiles)

# PETSc's header refuses any MPI but its own, as when a machine has two.
set(CMAKE_REQUIRED_QUIET ON)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
set(CMAKE_REQUIRED_INCLUDES ${PETSC_INCLUDE_DIRS})
check_c_source_compiles([[
#include <petscsys.h>
#if !defined(PETSC_USE_LOG) || defined(PETSC_HAVE_MPIUNI)
#error
#endif
int main(void) { return 0; }
]] NL_PETSC_${PETSC_VERSION}_FITS)
if(NOT NL_PETSC_${PETSC_VERSION}_FITS)
    message(STATUS "nestlog: no PETSc adapter, because PETSc ${PETSC_VERSION} was built with another MPI or no logging")
    return()
endif()
message(STATUS "nestlog: with PETSc ${PETSC_VERSION}")

# Not linked to PETSc: see symbols.h. Of callbacks.c and handler.c, the one for other versions is empty.
nl_adapter(petsc attach.c callbacks.c events.c handler.c ../symbols.c)
target_include_directories(nestlog-petsc SYSTEM PRIVATE ${PETSC_INCLUDE_DIRS})
install(TARGETS nestlog-petsc)
