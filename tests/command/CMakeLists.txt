foreach(name convert delays diff findings merge patterns readers show stored usage)
    nl_python_test(command/${name} sanitize)
endforeach()

nl_fuzzer(fuzz_readers command/fuzz)
