include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/nestlog)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES docs/nestlog.xsd DESTINATION ${CMAKE_INSTALL_DATADIR}/nestlog)
install(EXPORT nestlog NAMESPACE nestlog:: FILE nestlogTargets.cmake DESTINATION ${package_folder})
configure_file(cmake/nestlogConfig.cmake.in package/nestlogConfig.cmake @ONLY)
write_basic_package_version_file(package/nestlogConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/nestlogConfig.cmake ${PROJECT_BINARY_DIR}/package/nestlogConfigVersion.cmake
        DESTINATION ${package_folder})

# The pkg-config files find the prefix from where they lie, so an installed tree can be moved.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE pc_mpi_cflags)
list(JOIN pc_mpi_cflags " " pc_mpi_cflags)
list(JOIN MPI_C_LIBRARIES " " pc_mpi_libs)
# With the wrapper's run path. Without it, a program would start with the system's MPI, if that has the same name.
string(STRIP "${MPI_C_LINK_FLAGS} ${pc_mpi_libs}" pc_mpi_libs)
list(JOIN NL_OPTIONAL_LIBRARIES " " pc_optional_libs)
foreach(pc_name nestlog nestlog-fortran)
    if(TARGET ${pc_name})
        configure_file(cmake/${pc_name}.pc.in package/${pc_name}.pc @ONLY)
        install(FILES ${PROJECT_BINARY_DIR}/package/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    endif()
endforeach()
