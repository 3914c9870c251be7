# The folder of src/arch, which arch.h chooses in the same way.
set(NL_ARCH other)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    set(NL_ARCH ${CMAKE_SYSTEM_PROCESSOR})
endif()

# What every part of nestlog is compiled with.
add_library(nl_common INTERFACE)
target_include_directories(nl_common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(nl_common INTERFACE _GNU_SOURCE NL_VERSION="${PROJECT_VERSION}")
target_link_libraries(nl_common INTERFACE LibXml2::LibXml2 Threads::Threads m rt ${CMAKE_DL_LIBS})

# For a library that is loaded only when it is needed. Defines NL_<name>_SONAME, and adds its folder to NL_LOADED_FOLDERS,
# where the loader must look for it.
set(NL_LOADED_FOLDERS "")
function(nl_loaded_library name file)
    file(REAL_PATH ${file} real)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${real} OUTPUT_VARIABLE headers ERROR_QUIET)
    cmake_path(GET real FILENAME soname)
    if(headers MATCHES "SONAME +([^\n]+)")
        set(soname ${CMAKE_MATCH_1})
    endif()
    target_compile_definitions(nl_common INTERFACE NL_${name}_SONAME="${soname}")
    cmake_path(GET file PARENT_PATH folder)
    if(NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
        set(NL_LOADED_FOLDERS ${NL_LOADED_FOLDERS} ${folder} PARENT_SCOPE)
    endif()
endfunction()

nl_loaded_library(LIBXML2 ${LIBXML2_LIBRARY})

# Layers of the design, as objects that the library, the command and the tests put together. The arguments are folders,
# all of whose C files are taken. Of NAME.c and NAME_stub.c, the stub is taken if NAME is in NL_STUBS, and else the other.
function(nl_layer name)
    list(TRANSFORM ARGN APPEND /*.c)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    foreach(source IN LISTS sources)
        if(source MATCHES "(.*/(.*))_stub.c$")
            if(CMAKE_MATCH_2 IN_LIST NL_STUBS)
                list(REMOVE_ITEM sources ${CMAKE_MATCH_1}.c)
            else()
                list(REMOVE_ITEM sources ${source})
            endif()
        endif()
    endforeach()
    add_library(${name} OBJECT ${sources})
    target_link_libraries(${name} PRIVATE nl_common)
endfunction()

# A library that is installed, as nestlog::<exported_name>.
function(nl_install_library target exported_name)
    set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0 EXPORT_NAME ${exported_name})
    add_library(nestlog::${exported_name} ALIAS ${target})
    install(TARGETS ${target} EXPORT nestlog)
endfunction()
