include("${PROJECT_SOURCE_DIR}/cmake/doctest.cmake")
include("${PROJECT_SOURCE_DIR}/cmake/merge_tests.cmake")
find_package(Threads REQUIRED)

# doctest's main and the shared helpers, compiled once for every test program. Whatever links it also gets both kinds of
# World, and has the library's assertions on.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "(_test|/instantiate)\\.cpp$")
add_library(carom_test_support STATIC ${support_sources})
target_include_directories(carom_test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/bench")
target_compile_definitions(carom_test_support PUBLIC CAROM_ENABLE_ASSERTS CAROM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(carom_test_support PUBLIC carom_strict doctest::doctest Threads::Threads
    INTERFACE $<LINK_ONLY:carom_one_world>)

# The library is compiled as the build type says, in instantiate.cpp. For the checks around it, more than -O1 costs
# the compiler more time than it saves the run.
if(NOT MSVC)
    set(light_optimisation $<$<CONFIG:Release,RelWithDebInfo>:-O1>)
    target_compile_options(carom_test_support PUBLIC ${light_optimisation})
endif()

add_custom_target(carom_suite) # builds every test with the label "suite"

# Builds the doctest program `target` from the files that follow, and gives CTest one test for each file.
function(carom_add_doctest target)
    add_executable(${target} ${ARGN})
    target_link_libraries(${target} PRIVATE carom_test_support)
    add_dependencies(carom_suite ${target})
    if(carom_merge_tests)
        carom_merge_test_files(${target} ${ARGN})
    endif()
    foreach(source IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY "${PROJECT_SOURCE_DIR}/tests")
        string(REGEX REPLACE "_test\\.cpp$" "" name "${source}")
        # doctest's ? stands for either kind of slash.
        string(REPLACE "/" "?" pattern "*tests/${source}")
        add_test(NAME ${name} COMMAND ${target} --source-file=${pattern})
        set_tests_properties(${name} PROPERTIES LABELS suite FAIL_REGULAR_EXPRESSION "test cases: +0 ")
    endforeach()
endfunction()

# A folder with a CMakeLists.txt builds its own tests. Every other *_test.cpp is part of carom_tests.
carom_add_folders(folders)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    list(FILTER sources EXCLUDE REGEX "^${name}/")
endforeach()

if(carom_tests_left_out) # a regular expression, by which scripts/sanitize builds only what it runs
    list(FILTER sources EXCLUDE REGEX "^(${carom_tests_left_out})_test\\.cpp$")
endif()

# The files about threads are a program of their own, so that ThreadSanitizer's build needs no others.
set(thread_sources ${sources})
list(FILTER thread_sources INCLUDE REGEX thread)
list(FILTER sources EXCLUDE REGEX thread)
carom_add_doctest(carom_thread_tests ${thread_sources})

# These spend their time inside the library, so optimising their own code costs more than it saves. They are a program
# of their own, so that the linker gives the long tests none of their unoptimised functions.
set(brief "world/.*|query/(edge_cases|mover|predict)|physics/(.*_bounce|contact|dead_hit|drag|drive|flight|friction")
string(APPEND brief "|hinge_drive|joint_(drive|impact|load|sleep|spring)|kick|kinematic|response|rest|rollback|sensing")
string(APPEND brief "|sleep|wall)|bodies|executor|id|svg")
set(brief_sources ${sources})
list(FILTER brief_sources INCLUDE REGEX "^(${brief})_test\\.cpp$")
list(FILTER sources EXCLUDE REGEX "^(${brief})_test\\.cpp$")
carom_add_doctest(carom_brief_tests ${brief_sources} compat/warm_save_test.cpp)
target_link_libraries(carom_brief_tests PRIVATE carom_unoptimised)

carom_add_doctest(carom_tests ${sources})
if(NOT carom_merge_tests) # the headers are over a third of a typical file's time
    target_precompile_headers(carom_tests PRIVATE support/support.hpp)
    target_precompile_headers(carom_brief_tests PRIVATE support/support.hpp)
endif()
add_dependencies(carom_suite carom_public_names)

add_executable(carom_public_names_1_1 compat/public_names_1_1.cpp)
target_link_libraries(carom_public_names_1_1 PRIVATE carom_one_world carom_unoptimised)
add_test(NAME compat/public_names_1_1 COMMAND carom_public_names_1_1)
set_tests_properties(compat/public_names_1_1 PROPERTIES LABELS suite)
add_dependencies(carom_suite carom_public_names_1_1)

# The files of compat/ are never rewritten, so they are told from here that saving is compiled elsewhere.
# scripts/platforms builds public_names.cpp with no includes but its own.
get_directory_property(compat_targets DIRECTORY compat BUILDSYSTEM_TARGETS)
foreach(target IN LISTS compat_targets)
    carom_include_first(${target} PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/support/compiled_saves.hpp")
    target_link_libraries(${target} PRIVATE carom_unoptimised)
endforeach()

if(TARGET carom::compiled)
    add_executable(carom_public_names_compiled compat/public_names.cpp)
    target_link_libraries(carom_public_names_compiled PRIVATE carom_strict carom::compiled)
    add_test(NAME compat/public_names_compiled COMMAND carom_public_names_compiled)
endif()

# Too long for a test: scripts/soak runs it.
add_executable(carom_soak EXCLUDE_FROM_ALL stress/soak.cpp support/instantiate.cpp support/invariants.cpp)
target_compile_definitions(carom_soak PRIVATE CAROM_ENABLE_ASSERTS)
target_include_directories(carom_soak PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(carom_soak PRIVATE carom_strict)
