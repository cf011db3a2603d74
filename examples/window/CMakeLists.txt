include(game.cmake)
if(NOT carom_has_window)
    message(STATUS "SDL2 was not found, so the windowed games are left out")
    return()
endif()

add_library(carom_window STATIC canvas.cpp effects.cpp font.cpp options.cpp)
carom_merge_with_tests(carom_window)
target_include_directories(carom_window PUBLIC ..)
target_link_libraries(carom_window PUBLIC carom_one_world)

if(EMSCRIPTEN)
    target_sources(carom_window PRIVATE browser.cpp)
    # read_options reports a bad flag by catching an exception. No caller of window::show may catch: see browser.cpp.
    set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -fexceptions SKIP_UNITY_BUILD_INCLUSION ON)
    # With the WebAssembly inside its script, a program needs no MIME type of the server, and runs from a folder too.
    target_link_options(carom_window INTERFACE -fexceptions -sSINGLE_FILE=1 -sMODULARIZE=1 -sEXPORT_NAME=startProgram
        -sENVIRONMENT=web -sALLOW_MEMORY_GROWTH=1 -sTOTAL_STACK=5MB -sEXPORTED_RUNTIME_METHODS=ccall
        "--js-library=${CMAKE_CURRENT_SOURCE_DIR}/browser.js")
    # The files are optimised already. Above -O1 the linker would optimise them again, for about a minute a program.
    target_link_options(carom_window INTERFACE -O1)
    set_property(TARGET carom_window PROPERTY INTERFACE_LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/browser.js")
else()
    include(stb.cmake)
    target_sources(carom_window PRIVATE png.cpp sdl.cpp)
    target_link_libraries(carom_window PRIVATE SDL2::SDL2 carom_stb)
endif()
