# Builds the game in game/ from outside the tree, in each way that a user might.
set(ways find_package)
find_package(Git QUIET)
if(Git_FOUND)
    list(APPEND ways fetch_content)
endif()
if(NOT MSVC)
    list(APPEND ways include_path)
endif()

foreach(way IN LISTS ways)
    add_test(NAME consumer/${way} COMMAND ${CMAKE_COMMAND}
        -D WAY=${way}
        -D CAROM=${PROJECT_SOURCE_DIR}
        -D VERSION=${PROJECT_VERSION}
        -D SCRATCH=${CMAKE_CURRENT_BINARY_DIR}/${way}
        -D COMPILER=${CMAKE_CXX_COMPILER}
        -D GENERATOR=${CMAKE_GENERATOR}
        -D GIT=${GIT_EXECUTABLE}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/consume.cmake)
    set_tests_properties(consumer/${way} PROPERTIES LABELS consumer)
endforeach()
