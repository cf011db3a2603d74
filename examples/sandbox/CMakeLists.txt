# Everything but the drawing, which builds and is tested without SDL2.
add_library(carom_sandbox_logic STATIC buttons.cpp catalogue.cpp sandbox.cpp timeline.cpp
    scenes/characters.cpp scenes/flight.cpp scenes/machines.cpp scenes/piles.cpp scenes/rigs.cpp)
carom_merge_with_tests(carom_sandbox_logic)
target_include_directories(carom_sandbox_logic PUBLIC ..)
target_link_libraries(carom_sandbox_logic PUBLIC carom_one_world)

include(../window/game.cmake)
if(NOT SDL2_FOUND)
    return()
endif()

carom_add_game(sandbox draw_panels.cpp draw_stage.cpp main.cpp)
carom_merge_with_tests(carom_sandbox)
target_link_libraries(carom_sandbox PRIVATE carom_sandbox_logic)
