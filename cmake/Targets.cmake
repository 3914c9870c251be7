# What every part of nestlog is compiled with.
add_library(nl_common INTERFACE)
target_include_directories(nl_common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR})
target_compile_definitions(nl_common INTERFACE _GNU_SOURCE NL_VERSION="${PROJECT_VERSION}")
target_link_libraries(nl_common INTERFACE LibXml2::LibXml2 Threads::Threads m)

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
