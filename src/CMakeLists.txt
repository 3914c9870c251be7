nl_layer(nl_base arch/${NL_ARCH} base loader)
file(GLOB entry_points arch/*/entry_point.c) # of all architectures
target_sources(nl_base PRIVATE ${entry_points})
if(NOT BUILD_SHARED_LIBS)
    target_compile_definitions(nl_common INTERFACE NL_IS_STATIC)
endif()
nl_layer(nl_profile profile rawdata sampling/symbols snapshot snapshot/decode io tables transform analysis analysis/rules
         readers/spool)
nl_layer(nl_readers readers)

add_subdirectory(cli)
set_property(TARGET nestlog-command APPEND PROPERTY BUILD_RPATH ${NL_LOADED_FOLDERS})
set_property(TARGET nestlog-command APPEND PROPERTY INSTALL_RPATH ${NL_LOADED_FOLDERS})
if(NOT NESTLOG_LIBRARY)
    return()
endif()

nl_layer(nl_recorder recorder recorder/callers recorder/files recorder/heap recorder/metrics recorder/storage
         sampling sampling/python sampling/unwind interpose)
# Optimised even in a parent project that names no build type.
set_source_files_properties(recorder/begin_end.c recorder/metrics/add.c recorder/mpi_calls.c interpose/heap_hooks.c
                            PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:>:-O2>")

nl_layer(nl_runtime reduce runtime runtime/endings)
if(BUILD_SHARED_LIBS)
    target_sources(nl_runtime PRIVATE loader/hook/loads.c)
endif()
set(objects nl_base nl_profile nl_recorder nl_runtime nl_viewers)
set(built_families "")
foreach(word IN LISTS NL_MPI_FAMILIES)
    nl_layer(nl_mpi_ops_${word} loader/mpi reduce/mpi)
    target_link_libraries(nl_mpi_ops_${word} PRIVATE nl_mpi_${word})
    list(APPEND objects nl_mpi_ops_${word})
    string(APPEND built_families "X(${nl_family_${word}},${word})")
endforeach()
target_compile_options(nl_runtime PRIVATE "-DNL_BUILT_FAMILIES(X)=${built_families}")
target_compile_definitions(nl_runtime PRIVATE NL_BUILD_FAMILY=${nl_family_${NL_BUILD_FAMILY}})

list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
set(NL_LIBRARY_OBJECTS ${objects} CACHE INTERNAL "")
add_library(nestlog ${NL_LIBRARY_OBJECTS})
set_target_properties(nestlog PROPERTIES LINKER_LANGUAGE C)
target_include_directories(nestlog PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                          $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(nestlog INTERFACE $<$<COMPILE_LANGUAGE:CXX>:OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX>)
# Not Threads::Threads, which a static build would ask of projects that have only Fortran, and so cannot find it.
target_link_libraries(nestlog PRIVATE pthread m rt ${CMAKE_DL_LIBS})
if(BUILD_SHARED_LIBS)
    target_link_options(nestlog PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/local_symbols.map")
    set_property(TARGET nestlog APPEND PROPERTY BUILD_RPATH ${NL_LOADED_FOLDERS})
    set_property(TARGET nestlog APPEND PROPERTY INSTALL_RPATH ${NL_LOADED_FOLDERS})
else()
    target_link_libraries(nestlog PRIVATE LibXml2::LibXml2 ${NL_OPTIONAL_LIBRARIES})
endif()
# For the program that includes nestlog.h, and not for the library. A project that has only C++ has only that target.
target_link_libraries(nestlog INTERFACE $<BUILD_INTERFACE:MPI::MPI_C>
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
