# The Python package. One binary serves every Python from 3.9 on, whichever of them lends its headers.
find_package(Python3 3.9 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python3_FOUND)
    message(STATUS "nestlog: no Python package, which needs the headers of Python 3.9 or later")
    return()
endif()
message(STATUS "nestlog: with Python")

set(built ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/nestlog/python/nestlog)
set(installed ${NL_PYTHON_FOLDER}/nestlog)
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} NORMALIZE OUTPUT_VARIABLE full)
file(RELATIVE_PATH library_folder ${full} ${CMAKE_INSTALL_FULL_LIBDIR})

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
nl_adapter(nl_python MODULE ${sources})
target_include_directories(nl_python SYSTEM PRIVATE ${Python3_INCLUDE_DIRS})
target_link_options(nl_python PRIVATE LINKER:-z,undefs) # the interpreter defines them
set_target_properties(nl_python PROPERTIES PREFIX "" OUTPUT_NAME _native.abi3 LIBRARY_OUTPUT_DIRECTORY ${built}
                      INSTALL_RPATH "$ORIGIN/${library_folder}")
install(TARGETS nl_python LIBRARY DESTINATION ${installed})

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/nestlog nestlog/*.py nestlog/*.pyi
     nestlog/py.typed)
foreach(file IN LISTS files)
    configure_file(nestlog/${file} ${built}/${file} COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES nestlog/${file} DESTINATION ${installed}/${folder})
endforeach()
