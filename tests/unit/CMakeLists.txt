find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(unit_support OBJECT support.c)
target_link_libraries(unit_support PUBLIC nl_common MPI::MPI_C PkgConfig::CMOCKA)

# A program for each file, because a process has one recording, and some tests fill it for good. The arguments are labels.
function(nl_unit_test name)
    add_executable(unit_${name} ${name}.c ${NL_LIBRARY_OBJECTS})
    target_link_libraries(unit_${name} unit_support)
    add_test(NAME unit/${name} COMMAND unit_${name})
    set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS "${ARGN}"
        ENVIRONMENT "NESTLOG=;NESTLOG_OUTPUT=;NESTLOG_DETAIL=;NESTLOG_THRESHOLD=")
endfunction()

foreach(name amounts costs fallback_clock digits functions limits loops merge misuse nesting no_memory ownership pair_map python_frames
        ranks registry samples site_jobs tables timeline vectors)
    nl_unit_test(${name} sanitize)
endforeach()
foreach(name adapter_api control fast_path heap statistics threads)
    nl_unit_test(${name} sanitize threads)
endforeach()
nl_unit_test(site_endings)
target_link_options(unit_costs PRIVATE LINKER:--wrap=calloc,--wrap=realloc,--wrap=pthread_mutex_lock)
target_link_options(unit_fallback_clock PRIVATE LINKER:--wrap=fopen,--wrap=clock_gettime)
target_link_options(unit_no_memory PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
target_link_options(unit_timeline PRIVATE LINKER:--wrap=nl_system_ns)
target_sources(unit_adapter_api PRIVATE ../../src/adapters/shared/id_cache.c ../../src/adapters/shared/open_events.c)
target_compile_definitions(unit_vectors PRIVATE VECTORS="${PROJECT_SOURCE_DIR}/tests/support/vectors.tsv")
target_link_libraries(unit_tables nl_readers)
