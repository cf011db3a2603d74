# Sets carom_has_window, which is true with SDL2 or Emscripten. A folder of games returns early if it is false.
if(EMSCRIPTEN)
    set(carom_has_window TRUE)
else()
    find_package(SDL2 QUIET CONFIG)
    if(NOT TARGET SDL2::SDL2) # a package older than 2.0.12 may set only variables
        set(SDL2_FOUND FALSE)
    endif()
    set(carom_has_window ${SDL2_FOUND})
endif()

# Builds the program carom_NAME from the files that follow, and a test that plays it with no display.
function(carom_add_game name)
    add_executable(carom_${name} ${ARGN})
    target_link_libraries(carom_${name} PRIVATE carom_window)
    set_target_properties(carom_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/games>")
    set_property(GLOBAL APPEND PROPERTY carom_games ${name})
    carom_test_game(${name} carom_${name})
endfunction()

# Runs a game for a few frames, with the flags that follow. A bad call to the library fails the test too.
function(carom_test_game name target)
    if(CAROM_BUILD_TESTS AND NOT EMSCRIPTEN)
        add_test(NAME game/${name} COMMAND ${target} --frames 10 --screenshot ${name}.png ${ARGN})
        set_tests_properties(game/${name} PROPERTIES
            LABELS game ENVIRONMENT SDL_VIDEODRIVER=dummy FAIL_REGULAR_EXPRESSION "carom: ")
    endif()
endfunction()
