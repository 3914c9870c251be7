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
