include(game.cmake)
if(NOT SDL2_FOUND)
    message(STATUS "SDL2 was not found, so the windowed games are left out")
    return()
endif()

add_library(carom_window STATIC canvas.cpp effects.cpp font.cpp options.cpp png.cpp window.cpp)
target_include_directories(carom_window PUBLIC ..)
target_link_libraries(carom_window PUBLIC carom_one_world PRIVATE SDL2::SDL2)
