find_package(Threads REQUIRED)

# A headless example checks its own result, and so is a test too.
function(carom_add_headless_example name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE carom_one_world)
    if(CAROM_BUILD_TESTS)
        add_test(NAME example/${name} COMMAND ${name})
        set_tests_properties(example/${name} PROPERTIES LABELS example)
    endif()
endfunction()

carom_add_headless_example(hello hello.cpp)
carom_add_headless_example(without_a_world without_a_world.cpp)
carom_add_headless_example(rollback rollback.cpp)
carom_add_headless_example(job_system job_system.cpp)
carom_add_headless_example(pool_break pool_break/main.cpp pool_break/film.cpp)
target_link_libraries(job_system PRIVATE Threads::Threads)

# The games, which leave themselves out where there is no window for them.
carom_add_folders(folders)

if(EMSCRIPTEN)
    target_compile_options(carom_one_world PUBLIC -msimd128)
    include(web/site.cmake)
endif()
