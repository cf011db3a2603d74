# The headers, a package for find_package(carom), and the files for pkg-config. What does not depend on the CPU goes
# under share/.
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

# Sets `result` to an install folder as a .pc file writes it. An absolute folder stays as it is.
function(carom_pkg_config_path result folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "\${prefix}")
    string(REPLACE " " "\\ " folder "${folder}")
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

# Fills in NAME.pc.in, for a file that will be installed in `destination`. If that is relative, the file finds the
# prefix from its own place, so the package can be moved.
function(carom_configure_pkg_config name destination)
    if(IS_ABSOLUTE "${destination}")
        carom_pkg_config_path(pc_prefix "${CMAKE_INSTALL_PREFIX}")
    else()
        cmake_path(NORMAL_PATH destination)
        string(REGEX REPLACE "[^/]+" ".." up_to_prefix "${destination}")
        set(pc_prefix "\${pcfiledir}/${up_to_prefix}")
    endif()
    carom_pkg_config_path(pc_includedir "${CMAKE_INSTALL_INCLUDEDIR}")
    carom_pkg_config_path(pc_libdir "${CMAKE_INSTALL_LIBDIR}")
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${name}.pc.in" "${PROJECT_BINARY_DIR}/package/${name}.pc" @ONLY)
endfunction()

carom_configure_pkg_config(carom "${CMAKE_INSTALL_DATADIR}/pkgconfig")
install(FILES "${PROJECT_BINARY_DIR}/package/carom.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")

if(CAROM_BUILD_COMPILED)
    # The library's name can differ between configurations. Its file is installed only if the library has been built.
    set(carom_compiled_pc "${PROJECT_BINARY_DIR}/package/$<CONFIG>/pkgconfig/carom-compiled.pc")
    carom_configure_pkg_config(carom-compiled "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
    file(GENERATE OUTPUT "${carom_compiled_pc}" INPUT "${PROJECT_BINARY_DIR}/package/carom-compiled.pc")
    install(CODE "
        if(EXISTS \"$<TARGET_FILE:carom_compiled>\")
            set(destination \"${CMAKE_INSTALL_LIBDIR}/pkgconfig\")
            cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY \"\${CMAKE_INSTALL_PREFIX}/\")
            file(INSTALL DESTINATION \"\${destination}\" TYPE FILE FILES \"${carom_compiled_pc}\")
        endif()")
endif()
