foreach(name convert delays diff exports findings gate merge own_code patterns readers scale show stored usage)
    nl_python_test(command/${name} sanitize)
endforeach()

nl_fuzzer(fuzz_readers command/fuzz)
