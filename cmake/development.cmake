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
    target_compile_options(carom_strict INTERFACE /W4 /permissive-)
else()
    file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/warnings.txt" carom_warnings)
    target_compile_options(carom_strict INTERFACE ${carom_warnings})
endif()

# carom_compiled: carom_strict, with World<float> compiled once for all the programs that link it. The extern
# template comes in from the command line, so that an example stays a file that builds anywhere on its own.
add_library(carom_compiled STATIC EXCLUDE_FROM_ALL "${CMAKE_CURRENT_LIST_DIR}/compiled/world.cpp")
target_link_libraries(carom_compiled PUBLIC carom_strict)
target_compile_options(carom_compiled INTERFACE
    "$<IF:$<BOOL:${MSVC}>,/FI,-include>${CMAKE_CURRENT_LIST_DIR}/compiled/world.hpp")

# Adds each folder below the current one that has a CMakeLists.txt, and lists their paths in `result`.
function(carom_add_folders result)
    file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
    list(TRANSFORM lists REPLACE "/CMakeLists\\.txt$" "" OUTPUT_VARIABLE folders)
    foreach(folder IN LISTS folders)
        add_subdirectory("${folder}")
    endforeach()
    set(${result} "${folders}" PARENT_SCOPE)
endfunction()
