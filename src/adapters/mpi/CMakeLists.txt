file(GLOB table table/*.py)

function(nl_generate what)
    add_custom_command(OUTPUT ${what}.c DEPENDS ${table} VERBATIM
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/table/generate.py ${what} ${what}.c)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(word IN LISTS NL_MPI_FAMILIES)
    nl_generate(${word})
    nl_backend(mpi-${word} ${sources} ${word}.c ${PROJECT_SOURCE_DIR}/src/loader/mpi/pmpi.c)
    target_link_libraries(nl_mpi-${word} PRIVATE nl_mpi_${word})
    target_compile_options(nl_mpi-${word} PRIVATE -fexceptions -fno-tree-slp-vectorize) # packing two counts costs more than it saves
    # Debug information of a thousand wrappers would be most of the time of a build.
    set_source_files_properties(${word}.c PROPERTIES COMPILE_OPTIONS -g1)
    list(APPEND backends nl_mpi-${word})
endforeach()

nl_generate(entries)
add_library(nl_mpi_entries OBJECT entries.c)
nl_adapter_target(nl_mpi_entries)
target_compile_options(nl_mpi_entries PRIVATE -O2 -g0 -fno-sanitize=all)

# The shim that `nestlog run` preloads; one to link, which brings nestlog and the build's MPI; and that of `nestlog env`.
set(shim_parts shim/start.c shim/hide_symbols.c $<TARGET_OBJECTS:nl_mpi_entries>)
nl_shim(nestlog-mpi-preload ${shim_parts} shim/for_user.c)
nl_shim(nestlog-mpi ${shim_parts} shim/for_user.c)
nl_shim(nestlog-site ${shim_parts} shim/for_site.c shim/other_hosts.c ../stacks/signal_stacks.c)
foreach(shim nestlog-mpi-preload nestlog-mpi nestlog-site)
    target_link_options(${shim} PRIVATE LINKER:--hash-style=both) # hide_symbols.c counts its symbols by the older table
    add_dependencies(${shim} ${backends})
endforeach()
install(TARGETS nestlog-mpi-preload nestlog-site)

# A program that calls only wrapped functions loses its own link to MPI under --as-needed.
target_link_options(nestlog-mpi PRIVATE LINKER:--no-as-needed)
target_link_libraries(nestlog-mpi PUBLIC nestlog)
set_target_properties(nestlog-mpi PROPERTIES INSTALL_RPATH "${CMAKE_INSTALL_RPATH}")
nl_install_library(nestlog-mpi mpi)
