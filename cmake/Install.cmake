# The CMake package for other projects, and CPack's archives.

include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Amasia")
# A lower-case name serves find_package(amasia) and find_package(Amasia) alike.
configure_package_config_file(cmake/amasia-config.cmake.in amasia-config.cmake INSTALL_DESTINATION "${package_folder}")
write_basic_package_version_file(amasia-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT AmasiaTargets NAMESPACE amasia:: DESTINATION "${package_folder}")
install(FILES "${PROJECT_BINARY_DIR}/amasia-config.cmake" "${PROJECT_BINARY_DIR}/amasia-config-version.cmake"
        DESTINATION "${package_folder}")

if(PROJECT_IS_TOP_LEVEL)
  install(FILES README.md CHANGELOG.md TYPE DOC)
  install(DIRECTORY docs examples TYPE DOC)
  set(CPACK_PACKAGE_NAME amasia)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The Amasia project")
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  if(AMASIA_LOCAL_ARCHITECTURES)
    set(CPACK_AMASIA_BUILD "${PROJECT_BINARY_DIR}")
    set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/widen_for_package.cmake")
  endif()
  include(CPack)
endif()
