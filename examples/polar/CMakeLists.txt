# Everything but the drawing, which builds and is tested without SDL2.
add_library(carom_polar_rules STATIC endless.cpp game.cpp level.cpp level_text.cpp pilot.cpp session.cpp)
carom_merge_with_tests(carom_polar_rules)
target_include_directories(carom_polar_rules PUBLIC ..)
target_link_libraries(carom_polar_rules PUBLIC carom_one_world)
if(EMSCRIPTEN) # a page has no disk, so the levels go inside the program
    file(GLOB levels CONFIGURE_DEPENDS levels/*.level)
    target_compile_definitions(carom_polar_rules PUBLIC POLAR_LEVELS_DIR="/levels")
    target_link_options(carom_polar_rules INTERFACE "--embed-file=${CMAKE_CURRENT_SOURCE_DIR}/levels@/levels")
    set_property(TARGET carom_polar_rules PROPERTY INTERFACE_LINK_DEPENDS ${levels})
else()
    target_compile_definitions(carom_polar_rules PUBLIC POLAR_LEVELS_DIR="${CMAKE_CURRENT_SOURCE_DIR}/levels")
endif()

include(../window/game.cmake)
if(NOT carom_has_window)
    return()
endif()

carom_add_game(polar draw.cpp main.cpp)
target_link_libraries(carom_polar PRIVATE carom_polar_rules)
carom_test_game(polar_level carom_polar --level "${PROJECT_SOURCE_DIR}/tests/compat/polar_v1.level")
