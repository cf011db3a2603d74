# The files are short, and most of their time goes on carom's headers, so each target is compiled as one file.
set(as_one_file UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE")

# Everything but the drawing, which builds and is tested without SDL2.
add_library(carom_sandbox_logic STATIC buttons.cpp catalogue.cpp sandbox.cpp timeline.cpp
    scenes/characters.cpp scenes/flight.cpp scenes/machines.cpp scenes/piles.cpp scenes/rigs.cpp)
set_target_properties(carom_sandbox_logic PROPERTIES ${as_one_file})
target_include_directories(carom_sandbox_logic PUBLIC ..)
target_link_libraries(carom_sandbox_logic PUBLIC carom_one_world)

include(../window/game.cmake)
if(NOT carom_has_window)
    return()
endif()

carom_add_game(sandbox draw_panels.cpp draw_stage.cpp main.cpp)
set_target_properties(carom_sandbox PROPERTIES ${as_one_file})
target_link_libraries(carom_sandbox PRIVATE carom_sandbox_logic)
