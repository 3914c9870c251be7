add_executable(hello hello.c)
target_link_libraries(hello nestlog::nestlog)

find_package(OpenMP QUIET COMPONENTS C)
add_executable(poisson poisson/grid.c poisson/main.c poisson/multigrid.c)
target_link_libraries(poisson nestlog::nestlog m $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)
if(NOT OpenMP_C_FOUND)
    target_compile_options(poisson PRIVATE -Wno-unknown-pragmas)
endif()

if(CMAKE_CXX_COMPILER)
    add_executable(quadrature quadrature.cpp)
    target_link_libraries(quadrature nestlog::nestlog)
endif()

if(TARGET nestlog::fortran)
    add_executable(heat heat.f90)
    target_link_libraries(heat nestlog::fortran)
endif()

# These two have no call of nestlog: they are for `nestlog run`.
if(OpenMP_C_FOUND)
    add_executable(uneven_threads uneven_threads.c)
    target_link_libraries(uneven_threads OpenMP::OpenMP_C)
endif()

# Debian's Kokkos is part of Trilinos, and has no package for CMake that works alone.
find_path(TRILINOS_INCLUDE_DIR trilinos/Kokkos_Core.hpp)
find_library(TRILINOS_KOKKOS_LIBRARY trilinos_kokkoscore)
if(CMAKE_CXX_COMPILER AND TRILINOS_INCLUDE_DIR AND TRILINOS_KOKKOS_LIBRARY)
    add_library(nl_trilinos INTERFACE)
    target_include_directories(nl_trilinos SYSTEM INTERFACE ${TRILINOS_INCLUDE_DIR}/trilinos)
    target_link_libraries(nl_trilinos INTERFACE ${TRILINOS_KOKKOS_LIBRARY} MPI::MPI_C)
    target_compile_definitions(nl_trilinos INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_compile_features(nl_trilinos INTERFACE cxx_std_14)
    add_executable(jacobi_kokkos jacobi_kokkos.cpp)
    target_link_libraries(jacobi_kokkos nl_trilinos)
endif()
