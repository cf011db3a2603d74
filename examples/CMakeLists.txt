# Each file here is a headless program that checks its own result, and so is a test too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} "${source}")
    target_link_libraries(${name} PRIVATE carom_compiled)
    if(CAROM_BUILD_TESTS)
        add_test(NAME example/${name} COMMAND ${name})
        set_tests_properties(example/${name} PROPERTIES LABELS example)
    endif()
endforeach()

# The examples with more than one file, and the games, which leave themselves out where there is no SDL2.
carom_add_folders(folders)
