include(../window/game.cmake)
if(NOT carom_has_window)
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    carom_add_game(${name} "${source}")
endforeach()

# Each level can be won with all its stars, even by strokes that are a tenth of a second early or late.
carom_test_game(ropes_levels carom_ropes --check 6)
