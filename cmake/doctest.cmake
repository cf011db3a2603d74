# Provides doctest::doctest: the installed one if there is one, else a fetched one.
find_package(doctest 2.4 QUIET)
if(NOT doctest_FOUND)
    message(STATUS "doctest is not installed: fetching it")
    include(FetchContent)
    set(DOCTEST_NO_INSTALL ON)
    # Releases before 2.4.12 do not configure under CMake 4.
    FetchContent_Declare(doctest GIT_REPOSITORY https://github.com/doctest/doctest.git GIT_TAG v2.5.2 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(doctest)
endif()
