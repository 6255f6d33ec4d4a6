include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/cumetrics)
install(TARGETS cumetrics cumetrics_cpu cumetrics_cuda cumetrics_kernels EXPORT cumetrics)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/host/include/cumetrics TYPE INCLUDE)
install(EXPORT cumetrics NAMESPACE cumetrics:: FILE targets.cmake DESTINATION ${package_dir})
configure_file(cmake/cumetricsConfig.cmake.in cumetricsConfig.cmake @ONLY)
write_basic_package_version_file(cumetricsConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES
  ${PROJECT_BINARY_DIR}/cumetricsConfig.cmake ${PROJECT_BINARY_DIR}/cumetricsConfigVersion.cmake
  DESTINATION ${package_dir})
