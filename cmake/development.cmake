# What carom's own tests, benchmarks and examples share. A game that only links carom::carom never reads this file.

get_property(carom_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT carom_multi_config AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
# Nothing here imports a module. CMake 3.28 and later would still scan each file, which under clang needs
# clang-scan-deps, and keeps the file out of a unity build.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# A unity build applies to the doctest programs alone, which know how to keep their files' private names apart.
set(carom_merge_tests ${CMAKE_UNITY_BUILD})
set(CMAKE_UNITY_BUILD OFF)

# carom_strict: carom::carom, and the warnings that all code here is held to.
add_library(carom_strict INTERFACE)
target_link_libraries(carom_strict INTERFACE carom::carom)
if(MSVC)
    target_compile_options(carom_strict INTERFACE /W4 /permissive- /utf-8 /bigobj)
else()
    file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/warnings.txt" carom_warnings)
    target_compile_options(carom_strict INTERFACE ${carom_warnings})
endif()

# carom_unoptimised: link it last, so that its flag comes after those of the build type and of other targets.
add_library(carom_unoptimised INTERFACE)
if(NOT MSVC)
    target_compile_options(carom_unoptimised INTERFACE -O0)
endif()

# carom_one_world: carom_strict, with World compiled once for all the programs that link it. It takes a quarter of the
# time that carom::compiled does, and none at all beside the tests, which have both precisions and the assertions. The
# extern template comes in from the command line, so that an example stays a file that builds anywhere on its own.
add_library(carom_one_world STATIC EXCLUDE_FROM_ALL)
target_link_libraries(carom_one_world PUBLIC carom_strict)
if(CAROM_BUILD_TESTS)
    target_sources(carom_one_world PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/instantiate.cpp")
    target_include_directories(carom_one_world PRIVATE "${PROJECT_SOURCE_DIR}/tests")
    target_compile_definitions(carom_one_world PUBLIC CAROM_ENABLE_ASSERTS)
else()
    target_sources(carom_one_world PRIVATE "${CMAKE_CURRENT_LIST_DIR}/one_world/world.cpp")
endif()

# Has each file of `target` include `header` before anything else. `scope` is PRIVATE, PUBLIC or INTERFACE.
function(carom_include_first target scope header)
    target_compile_options(${target} ${scope} "$<IF:$<BOOL:${MSVC}>,/FI,-include>${header}")
endfunction()
carom_include_first(carom_one_world INTERFACE "${CMAKE_CURRENT_LIST_DIR}/one_world/world.hpp")

# Where the doctest programs are merged, so is `target`. Its files must not share a private name.
function(carom_merge_with_tests target)
    if(carom_merge_tests)
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE")
    endif()
endfunction()

# Adds each folder below the current one that has a CMakeLists.txt, and lists their paths in `result`.
function(carom_add_folders result)
    file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
    list(TRANSFORM lists REPLACE "/CMakeLists\\.txt$" "" OUTPUT_VARIABLE folders)
    foreach(folder IN LISTS folders)
        add_subdirectory("${folder}")
    endforeach()
    set(${result} "${folders}" PARENT_SCOPE)
endfunction()
