# Compiles a doctest program's files a dozen at a time. Most of a test file's cost to clang-tidy and to a sanitizer
# build is in the headers, and this pays it once a batch.
#
# Each file goes in a namespace of its own, so that two files may use one name. Their headers must stay outside it,
# and so are all included first, which leaves the files' own #include lines with nothing to do.
function(carom_merge_test_files target)
    set(includes "")
    foreach(source IN LISTS ARGN)
        file(STRINGS "${source}" lines REGEX "^#include ")
        list(APPEND includes ${lines})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    endforeach()
    list(REMOVE_DUPLICATES includes)
    list(JOIN includes "\n" includes)
    set(header "${CMAKE_CURRENT_BINARY_DIR}/${target}_includes.hpp")
    file(CONFIGURE OUTPUT "${header}" CONTENT "#pragma once\n${includes}\n" @ONLY)

    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ON
        UNITY_BUILD_BATCH_SIZE 12
        UNITY_BUILD_UNIQUE_ID CAROM_TEST_FILE
        UNITY_BUILD_CODE_BEFORE_INCLUDE "#include \"${header}\"\nnamespace CAROM_TEST_FILE {\n// NOLINTNEXTLINE"
        UNITY_BUILD_CODE_AFTER_INCLUDE "}")
endfunction()
