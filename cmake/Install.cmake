# Installs the library with its headers, its CMake package and its pkg-config file.
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/margent")
install(TARGETS margent margent_c EXPORT margentTargets)
install(DIRECTORY include/margent TYPE INCLUDE)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright)
install(EXPORT margentTargets NAMESPACE margent:: DESTINATION "${package_folder}")
write_basic_package_version_file(margentConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/margentConfig.cmake "${PROJECT_BINARY_DIR}/margentConfigVersion.cmake"
        DESTINATION "${package_folder}")

# Relative to the file itself, because --prefix is not known until installation.
file(RELATIVE_PATH pkgconfig_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/margent.pc.in margent.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/margent.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
