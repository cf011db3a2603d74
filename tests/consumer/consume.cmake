# One consumer test, run by cmake -P with the variables that CMakeLists.txt here passes.
cmake_minimum_required(VERSION 3.21)

if(NOT VERSION)
    include("${CAROM}/cmake/version.cmake")
    set(VERSION ${carom_header_version})
endif()
set(game "${CMAKE_CURRENT_LIST_DIR}/game")
set(toolchain -G "${GENERATOR}" "-DCMAKE_CXX_COMPILER=${COMPILER}")
file(REMOVE_RECURSE "${SCRATCH}")
file(MAKE_DIRECTORY "${SCRATCH}")

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" COMMAND_ECHO STDOUT COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(build_and_run_game folder)
    run("${CMAKE_COMMAND}" -S "${game}" -B ${folder} ${toolchain} -DCAROM_VERSION=${VERSION} ${ARGN})
    run("${CMAKE_COMMAND}" --build ${folder} --config Debug)
    run("${CMAKE_CTEST_COMMAND}" --test-dir ${folder} -C Debug --output-on-failure --no-tests=error)
endfunction()

# A new repository, so that uncommitted changes are tested too, and a copy of carom with no .git passes.
function(make_origin)
    file(COPY "${CAROM}/CMakeLists.txt" "${CAROM}/LICENSE" "${CAROM}/cmake" "${CAROM}/include" "${CAROM}/src"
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
endfunction()

function(install_and_move build)
    run("${CMAKE_COMMAND}" --install ${build} --config Debug --prefix "${SCRATCH}/staging")
    file(RENAME "${SCRATCH}/staging" "${SCRATCH}/prefix") # a package must not remember where it was installed
endfunction()

# The step takes most of a header-only game's build, and is the same code whichever way it came. So of those ways only
# include_path compiles it.
set(fetched "-DCAROM_URL=file://${SCRATCH}/origin")
set(installed "-DCMAKE_PREFIX_PATH=${SCRATCH}/prefix")
if(WAY STREQUAL "fetch_content")
    make_origin()
    build_and_run_game(game "${fetched}" -DGAME_ONLY_AIMS=ON)

    run("${CMAKE_COMMAND}" --install game --config Debug --prefix "${SCRATCH}/prefix")
    if(EXISTS "${SCRATCH}/prefix")
        message(FATAL_ERROR "Installing the game installed carom too")
    endif()
elseif(WAY STREQUAL "find_package")
    # CAROM_BUILD_COMPILED is on here, but nothing is built.
    run("${CMAKE_COMMAND}" -S "${CAROM}" -B carom ${toolchain}
        -DCAROM_BUILD_TESTS=OFF -DCAROM_BUILD_BENCH=OFF -DCAROM_BUILD_EXAMPLES=OFF)
    install_and_move(carom)
    file(GLOB folders RELATIVE "${SCRATCH}/prefix" "${SCRATCH}/prefix/*")
    if(NOT folders STREQUAL "include;share")
        message(FATAL_ERROR "A header-only package must suit any processor, but this one has ${folders}")
    endif()
    build_and_run_game(game "${installed}" -DGAME_ONLY_AIMS=ON)
elseif(WAY STREQUAL "compiled")
    # scripts/platforms runs this one, and goes on with the package. The library must opt out of both kinds of merging.
    make_origin()
    build_and_run_game(game "${fetched}" -DGAME_LINKS_COMPILED=ON -DCAROM_INSTALL=ON -DCMAKE_INSTALL_LIBDIR=lib
        -DCMAKE_UNITY_BUILD=ON -DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
        "-DCMAKE_CXX_FLAGS=${FLAGS}")
    install_and_move(game)
    build_and_run_game(second_game "${installed}" -DGAME_LINKS_COMPILED=ON)
elseif(WAY STREQUAL "include_path")
    run("${COMPILER}" -std=c++20 -I "${CAROM}/include" "${game}/main.cpp" "${game}/level.cpp" -o game)
    run("${SCRATCH}/game")
else()
    message(FATAL_ERROR "There is no way to consume carom called '${WAY}'")
endif()
