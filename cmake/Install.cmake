# Lets other projects use find_package(Amasia).

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Amasia")
configure_package_config_file(cmake/AmasiaConfig.cmake.in AmasiaConfig.cmake INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(AmasiaConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT AmasiaTargets NAMESPACE amasia:: DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/AmasiaConfig.cmake" "${PROJECT_BINARY_DIR}/AmasiaConfigVersion.cmake"
        DESTINATION "${package_folder}")
