# The headers and a package for find_package(carom). Nothing in it depends on the CPU, so it goes under share/.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(carom_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/carom")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/carom" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/carom")

# With no dependency to find, the exported target is the whole config file.
install(TARGETS carom EXPORT carom INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT carom NAMESPACE carom:: FILE caromConfig.cmake DESTINATION "${carom_package_dir}")

write_basic_package_version_file("${PROJECT_BINARY_DIR}/caromConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/caromConfigVersion.cmake" DESTINATION "${carom_package_dir}")
