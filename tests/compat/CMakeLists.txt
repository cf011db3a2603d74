file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
carom_add_doctest(carom_compat_tests ${sources})

add_executable(carom_public_names public_names.cpp)
target_link_libraries(carom_public_names PRIVATE carom_test_support)
add_test(NAME compat/public_names COMMAND carom_public_names)
set_tests_properties(compat/public_names PROPERTIES LABELS suite)

# These files are never rewritten, so they are told from here that saving is compiled elsewhere. scripts/platforms
# builds public_names.cpp with no includes but its own.
foreach(target carom_compat_tests carom_public_names)
    carom_include_first(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/compiled_saves.hpp")
    target_link_libraries(${target} PRIVATE carom_unoptimised)
endforeach()

if(TARGET carom::compiled)
    add_executable(carom_public_names_compiled public_names.cpp)
    target_link_libraries(carom_public_names_compiled PRIVATE carom_strict carom::compiled)
    add_test(NAME compat/public_names_compiled COMMAND carom_public_names_compiled)
endif()
