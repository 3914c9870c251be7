file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS browser/*.js browser/*.css)
add_custom_command(
    OUTPUT page_script.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/browser -DOUTPUT=page_script.c
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
    DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
    VERBATIM)

nl_layer(nl_viewers options wording terminal formats outputs)
target_sources(nl_viewers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_script.c)
