nl_layer(nl_base base)
nl_layer(nl_profile profile recording syntax tables transform analysis)
nl_layer(nl_readers readers)

add_subdirectory(cli)
if(NOT NESTLOG_LIBRARY)
    return()
endif()

nl_layer(nl_record record)
# Optimised even in a parent project that names no build type.
set_source_files_properties(record/begin_end.c record/add.c PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:>:-O2>")

if(NESTLOG_PAPI)
    find_path(PAPI_INCLUDE_DIR papi.h)
    find_library(PAPI_LIBRARY papi)
endif()
if(NESTLOG_PAPI AND PAPI_INCLUDE_DIR AND PAPI_LIBRARY)
    message(STATUS "nestlog: with PAPI")
    target_sources(nl_record PRIVATE record/papi/present.c)
    target_include_directories(nl_record SYSTEM PRIVATE ${PAPI_INCLUDE_DIR})
    set(NESTLOG_PAPI_LINK ${PAPI_LIBRARY} CACHE INTERNAL "")
else()
    target_sources(nl_record PRIVATE record/papi/absent.c)
    set(NESTLOG_PAPI_LINK "" CACHE INTERNAL "")
endif()

nl_layer(nl_runtime reduce runtime)
target_link_libraries(nl_runtime PRIVATE MPI::MPI_C)

set(NL_LIBRARY_OBJECTS
    $<TARGET_OBJECTS:nl_base> $<TARGET_OBJECTS:nl_profile> $<TARGET_OBJECTS:nl_record> $<TARGET_OBJECTS:nl_runtime>
    $<TARGET_OBJECTS:nl_viewers> CACHE INTERNAL "")
add_library(nestlog ${NL_LIBRARY_OBJECTS})
set_target_properties(nestlog PROPERTIES LINKER_LANGUAGE C)
target_include_directories(nestlog PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(nestlog INTERFACE $<$<COMPILE_LANGUAGE:CXX>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>)
# Not Threads::Threads, which a static build would ask of projects that have only Fortran, and so cannot find it.
target_link_libraries(nestlog PRIVATE LibXml2::LibXml2 pthread m ${NESTLOG_PAPI_LINK})
# A project that has only C++ has only that target of MPI.
target_link_libraries(nestlog PUBLIC $<BUILD_INTERFACE:MPI::MPI_C>
    $<INSTALL_INTERFACE:$<TARGET_NAME_IF_EXISTS:MPI::MPI_C>> $<INSTALL_INTERFACE:$<TARGET_NAME_IF_EXISTS:MPI::MPI_CXX>>)
# Never unloaded: threads and MPI keep pointers to its callbacks.
target_link_options(nestlog PRIVATE LINKER:-z,nodelete)
nl_install_library(nestlog nestlog)

if(NESTLOG_FORTRAN AND CMAKE_Fortran_COMPILER)
    add_subdirectory(bindings)
endif()
if(BUILD_SHARED_LIBS)
    add_subdirectory(adapters)
endif()
