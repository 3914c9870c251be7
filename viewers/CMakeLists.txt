nl_layer(nl_viewers options wording terminal formats outputs)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS browser/*.js browser/*.css)
function(nl_embed_script array entry)
    add_custom_command(
        OUTPUT ${array}.c
        COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/browser -DENTRY=${entry} -DARRAY=${array}
                -DOUTPUT=${array}.c -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
        DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
        VERBATIM)
    target_sources(nl_viewers PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${array}.c)
endfunction()
nl_embed_script(nl_page_script main.js)
nl_embed_script(nl_survey_script survey/main.js)
