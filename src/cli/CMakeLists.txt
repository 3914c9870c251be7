add_executable(nestlog-command attach.c convert.c diff.c files.c main.c merge.c recover.c request.c run.c selection.c
    show.c status.c)
set_target_properties(nestlog-command PROPERTIES OUTPUT_NAME nestlog EXPORT_NAME command)
target_link_libraries(nestlog-command PRIVATE nl_common nl_base nl_profile nl_readers nl_viewers)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(nestlog-command PRIVATE NL_LIBRARY_FOLDER="${library_folder}")
install(TARGETS nestlog-command)
install(FILES ${PROJECT_SOURCE_DIR}/docs/nestlog.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
