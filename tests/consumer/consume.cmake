# One consumer test, run by cmake -P with the variables that CMakeLists.txt here passes.
cmake_minimum_required(VERSION 3.21)

set(game "${CMAKE_CURRENT_LIST_DIR}/game")
set(toolchain -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}")
file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build_and_run_game)
    run("${CMAKE_COMMAND}" -S "${game}" -B game ${toolchain} ${ARGN})
    run("${CMAKE_COMMAND}" --build game --config Debug)
    run("${CMAKE_CTEST_COMMAND}" --test-dir game -C Debug --output-on-failure --no-tests=error)
endfunction()

if(WAY STREQUAL "fetch_content")
    # A new repository, so that uncommitted changes are tested too, and a copy of carom with no .git passes.
    file(COPY "${CAROM}/CMakeLists.txt" "${CAROM}/LICENSE" "${CAROM}/cmake" "${CAROM}/include"
        DESTINATION "${SCRATCH}/origin")
    foreach(variable GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE) # set inside a git hook, where they name the real one
        unset(ENV{${variable}})
    endforeach()
    set(git "${GIT}" -C origin -c user.name=carom -c user.email=carom@example.invalid
        -c commit.gpgsign=false -c tag.gpgsign=false)
    run(${git} init --quiet)
    run(${git} add .)
    run(${git} commit --quiet --message "Copy the library")
    run(${git} tag v${VERSION})
    build_and_run_game("-DCAROM_URL=file://${SCRATCH}/origin" -DCAROM_VERSION=${VERSION})

    run("${CMAKE_COMMAND}" --install game --config Debug --prefix "${SCRATCH}/prefix")
    if(EXISTS "${SCRATCH}/prefix")
        message(FATAL_ERROR "Installing the game installed carom too")
    endif()
elseif(WAY STREQUAL "find_package")
    run("${CMAKE_COMMAND}" -S "${CAROM}" -B carom ${toolchain}
        -DCAROM_BUILD_TESTS=OFF -DCAROM_BUILD_BENCH=OFF -DCAROM_BUILD_EXAMPLES=OFF)
    run("${CMAKE_COMMAND}" --install carom --prefix "${SCRATCH}/staging")
    file(RENAME "${SCRATCH}/staging" "${SCRATCH}/prefix") # a package must not remember where it was installed
    build_and_run_game("-DCMAKE_PREFIX_PATH=${SCRATCH}/prefix" -DCAROM_VERSION=${VERSION})
elseif(WAY STREQUAL "include_path")
    run("${COMPILER}" -std=c++20 -I "${CAROM}/include" "${game}/main.cpp" "${game}/level.cpp" -o game)
    run("${SCRATCH}/game")
else()
    message(FATAL_ERROR "There is no way to consume carom called '${WAY}'")
endif()
