foreach(name from_source installed packages snippets)
    nl_python_test(install/${name} slow)
endforeach()
# They all write the build's install_manifest.txt.
set_tests_properties(install/installed install/packages install/snippets PROPERTIES RESOURCE_LOCK install_manifest)
set_tests_properties(install/from_source PROPERTIES COST 200) # the longest test starts first
