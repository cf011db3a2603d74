# A game's own project. It takes carom from CAROM_URL, or else from an installed package.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES CXX)

function(describe_build result)
    get_directory_property(options COMPILE_OPTIONS)
    set(${result} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_CXX_STANDARD}|${options}" PARENT_SCOPE)
endfunction()

describe_build(before)
if(CAROM_URL)
    include(FetchContent)
    FetchContent_Declare(carom GIT_REPOSITORY ${CAROM_URL} GIT_TAG v${CAROM_VERSION})
    FetchContent_MakeAvailable(carom)

    get_directory_property(targets DIRECTORY "${carom_SOURCE_DIR}" BUILDSYSTEM_TARGETS)
    get_directory_property(folders DIRECTORY "${carom_SOURCE_DIR}" SUBDIRECTORIES)
    if(NOT targets STREQUAL "carom" OR folders)
        message(FATAL_ERROR "carom added more than its own target: ${targets} ${folders}")
    endif()
else()
    find_package(carom ${CAROM_VERSION} EXACT REQUIRED)
endif()
describe_build(after)
if(NOT before STREQUAL after)
    message(FATAL_ERROR "carom changed the game's build from '${before}' to '${after}'")
endif()

foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_LINK_LIBRARIES)
    get_target_property(value carom::carom ${property})
    if(value)
        message(FATAL_ERROR "carom::carom hands the game ${property} ${value}")
    endif()
endforeach()

# No C++ standard is set here: carom::carom must ask for C++20.
add_executable(game main.cpp level.cpp)
target_link_libraries(game PRIVATE carom::carom)

enable_testing()
add_test(NAME game COMMAND game)
