# What every part of nestlog is compiled with.
add_library(nl_common INTERFACE)
target_include_directories(nl_common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(nl_common INTERFACE _GNU_SOURCE NL_VERSION="${PROJECT_VERSION}")
target_link_libraries(nl_common INTERFACE LibXml2::LibXml2 Threads::Threads m rt ${CMAKE_DL_LIBS})

# For a library that is loaded only when it is needed: the name to ask the loader for, and where ours must look for it.
function(nl_borrowed_library file soname_variable)
    file(REAL_PATH ${file} real)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${real} OUTPUT_VARIABLE headers ERROR_QUIET)
    cmake_path(GET real FILENAME soname)
    if(headers MATCHES "SONAME +([^\n]+)")
        set(soname ${CMAKE_MATCH_1})
    endif()
    set(${soname_variable} ${soname} PARENT_SCOPE)
    cmake_path(GET file PARENT_PATH folder)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set_property(GLOBAL APPEND PROPERTY nl_borrowed_folders ${folder})
    endif()
endfunction()

nl_borrowed_library(${LIBXML2_LIBRARY} soname)
target_compile_definitions(nl_common INTERFACE NL_LIBXML2_SONAME="${soname}")

# Layers of the design, as objects that the library, the command and the tests put together. The arguments are folders,
# all of whose C files are taken.
function(nl_layer name)
    list(TRANSFORM ARGN APPEND /*.c)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} OBJECT ${sources})
    target_link_libraries(${name} PRIVATE nl_common)
endfunction()

# A library that is installed, as nestlog::<exported_name>.
function(nl_install_library target exported_name)
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME ${exported_name})
    add_library(nestlog::${exported_name} ALIAS ${target})
    install(TARGETS ${target} EXPORT nestlog)
endfunction()
