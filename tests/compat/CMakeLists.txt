carom_add_doctest(carom_compat_tests save_v1_test.cpp)

add_executable(carom_public_names public_names.cpp)
target_link_libraries(carom_public_names PRIVATE carom_test_support)
add_test(NAME compat/public_names COMMAND carom_public_names)
set_tests_properties(compat/public_names PROPERTIES LABELS suite)

carom_add_doctest(carom_compat_substep_tests substep_budget_test.cpp)

carom_add_doctest(carom_compat_contact_tests contact_events_test.cpp)

carom_add_doctest(carom_compat_parts_tests parts_test.cpp)

carom_add_doctest(carom_compat_joint_tests joints_test.cpp)

# These files are never rewritten, so they are told from here that saving is compiled elsewhere. scripts/platforms
# builds public_names.cpp with no includes but its own.
foreach(target carom_compat_tests carom_public_names carom_compat_substep_tests)
    carom_include_first(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests/support/compiled_saves.hpp")
endforeach()

if(TARGET carom::compiled)
    add_executable(carom_public_names_compiled public_names.cpp)
    target_link_libraries(carom_public_names_compiled PRIVATE carom_strict carom::compiled)
    add_test(NAME compat/public_names_compiled COMMAND carom_public_names_compiled)
endif()
