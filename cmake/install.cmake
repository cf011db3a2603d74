# The headers and a package for find_package(carom). Nothing in it depends on the CPU, so it goes under share/.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(carom_package_dir "${CMAKE_INSTALL_DATADIR}/cmake/carom")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/carom" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/carom")

install(TARGETS carom EXPORT carom INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT carom NAMESPACE carom:: FILE caromTargets.cmake DESTINATION "${carom_package_dir}")

# src/CMakeLists.txt installs this file. Its name has the version, so newer headers never take an older library.
set(carom_compiled_targets "caromCompiled${PROJECT_VERSION}Targets.cmake")
configure_file("${CMAKE_CURRENT_LIST_DIR}/caromConfig.cmake.in" "${PROJECT_BINARY_DIR}/package/caromConfig.cmake" @ONLY)

write_basic_package_version_file("${PROJECT_BINARY_DIR}/package/caromConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES "${PROJECT_BINARY_DIR}/package/caromConfig.cmake" "${PROJECT_BINARY_DIR}/package/caromConfigVersion.cmake"
    DESTINATION "${carom_package_dir}")
