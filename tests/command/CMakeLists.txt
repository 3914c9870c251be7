foreach(name convert diff findings merge readers show stored usage)
    nl_python_test(command/${name} sanitize)
endforeach()

if(NESTLOG_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzz_readers fuzz_readers.c)
    target_link_libraries(fuzz_readers nl_common nl_base nl_profile nl_readers nl_viewers)
    target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
    nl_python_test(command/fuzz sanitize)
else() # compiled all the same, for the warnings and the linter
    add_library(fuzz_readers OBJECT fuzz_readers.c)
    target_link_libraries(fuzz_readers nl_common)
endif()
