file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS browser/*.js browser/*.css)
add_custom_command(
    OUTPUT page_script.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/browser -DOUTPUT=page_script.c
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
    DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
    VERBATIM)

nl_layer(nl_viewers
    csv.c diff_text.c diff_xml.c dot.c findings.c folded.c folded_names.c order.c output_file.c output_list.c page.c
    page_notes.c petsc_xml.c positions.c grid.c text.c text_by_name.c text_loops.c text_metrics.c text_tree.c
    units.c viewer.c warnings.c xml.c xml_writer.c ${CMAKE_CURRENT_BINARY_DIR}/page_script.c)
