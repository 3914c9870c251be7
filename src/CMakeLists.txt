nl_layer(nl_base base/array.c base/buffer.c base/error.c base/guest.c base/lookup.c base/text.c)

nl_layer(nl_profile
    profile/by_name.c profile/diff.c profile/draft.c profile/facts.c profile/findings.c profile/getters.c
    profile/glossary.c profile/loops.c profile/merge.c profile/one_rank.c profile/pack.c profile/path.c profile/pile.c
    profile/profile.c profile/prune.c profile/query.c profile/ranks.c profile/renumber.c profile/snapshot.c
    profile/stat.c)

nl_layer(nl_readers
    readers/folded.c readers/input.c readers/nestlog_xml.c readers/petsc_import.c readers/petsc_xml.c readers/read.c
    readers/spool_file.c readers/spool_folder.c readers/values.c readers/xml_input.c)

add_subdirectory(cli)
if(NOT NESTLOG_LIBRARY)
    return()
endif()

nl_layer(nl_record
    record/amounts.c record/capture.c record/clock.c record/control.c record/handler.c record/heartbeat.c
    record/last_error.c record/loop.c record/pair_map.c record/place.c record/meters.c record/process.c record/registry.c
    record/spool.c record/stack.c record/store.c)
# Optimised even in a parent project that names no build type.
set_source_files_properties(record/stack.c record/amounts.c PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:>:-O2>")

if(NESTLOG_PAPI)
    find_path(PAPI_INCLUDE_DIR papi.h)
    find_library(PAPI_LIBRARY papi)
endif()
if(NESTLOG_PAPI AND PAPI_INCLUDE_DIR AND PAPI_LIBRARY)
    message(STATUS "nestlog: with PAPI")
    target_sources(nl_record PRIVATE record/papi.c)
    target_include_directories(nl_record SYSTEM PRIVATE ${PAPI_INCLUDE_DIR})
    set(NESTLOG_PAPI_LINK ${PAPI_LIBRARY} CACHE INTERNAL "")
else()
    target_sources(nl_record PRIVATE record/papi_absent.c)
    set(NESTLOG_PAPI_LINK "" CACHE INTERNAL "")
endif()

nl_layer(nl_runtime
    reduce/reduce.c reduce/team.c runtime/identity.c runtime/lifecycle.c runtime/report.c runtime/settings.c
    runtime/spooling.c)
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
