if(NOT TARGET carom_polar_rules)
    return() # CAROM_BUILD_EXAMPLES is off
endif()

carom_add_doctest(carom_polar_tests endless_test.cpp game_test.cpp level_test.cpp playthrough_test.cpp session_test.cpp)
target_link_libraries(carom_polar_tests PRIVATE carom_polar_rules)

if(TARGET carom_polar)
    add_test(NAME polar/command_line COMMAND ${CMAKE_COMMAND} "-DPOLAR=$<TARGET_FILE:carom_polar>"
        "-DSAMPLE=${PROJECT_SOURCE_DIR}/tests/compat/polar_v1.level" -P "${CMAKE_CURRENT_SOURCE_DIR}/command_line.cmake")
    set_tests_properties(polar/command_line PROPERTIES LABELS game ENVIRONMENT SDL_VIDEODRIVER=dummy)
endif()
