if(NOT TARGET carom_sandbox_logic)
    return() # CAROM_BUILD_EXAMPLES is off
endif()

carom_add_doctest(carom_sandbox_tests scenes_test.cpp tools_test.cpp)
target_link_libraries(carom_sandbox_tests PRIVATE carom_sandbox_logic carom_unoptimised)

if(TARGET carom_sandbox)
    add_test(NAME sandbox/unknown_scene COMMAND carom_sandbox --scene pti)
    set_tests_properties(sandbox/unknown_scene PROPERTIES
        LABELS game PASS_REGULAR_EXPRESSION "there is no scene called 'pti'; the scenes are pit, hourglass, ")
endif()
