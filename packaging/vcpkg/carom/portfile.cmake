# An overlay port. It builds the checkout that holds it, and downloads nothing.
get_filename_component(SOURCE_PATH "${CURRENT_PORT_DIR}/../../.." ABSOLUTE)
if(NOT EXISTS "${SOURCE_PATH}/include/carom/version.hpp")
    message(FATAL_ERROR "This port works only from packaging/vcpkg/carom in a checkout of carom. "
        "Name that packaging/vcpkg as the overlay, and do not copy the port out of it.")
endif()

include("${SOURCE_PATH}/cmake/version.cmake")
if(NOT VERSION STREQUAL carom_header_version)
    message(FATAL_ERROR "The port's vcpkg.json has version ${VERSION}, but version.hpp has ${carom_header_version}")
endif()

vcpkg_check_features(OUT_FEATURE_OPTIONS feature_options FEATURES compiled CAROM_BUILD_COMPILED)
if(CAROM_BUILD_COMPILED)
    vcpkg_check_linkage(ONLY_STATIC_LIBRARY)
else()
    set(VCPKG_BUILD_TYPE release) # the headers are the same in a Debug build
endif()

vcpkg_cmake_configure(SOURCE_PATH "${SOURCE_PATH}"
    OPTIONS ${feature_options} -DCAROM_BUILD_TESTS=OFF -DCAROM_BUILD_BENCH=OFF -DCAROM_BUILD_EXAMPLES=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/carom)
vcpkg_fixup_pkgconfig()

file(REMOVE_RECURSE "${CURRENT_PACKAGES_DIR}/debug/include" "${CURRENT_PACKAGES_DIR}/debug/share"
    "${CURRENT_PACKAGES_DIR}/share/doc")
file(INSTALL "${CURRENT_PORT_DIR}/usage" DESTINATION "${CURRENT_PACKAGES_DIR}/share/${PORT}")
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
