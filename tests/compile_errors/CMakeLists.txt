if(MSVC)
    return()
endif()

# Passes if the compiler, given the mistake `name`, says `message`.
function(carom_expect_error name message)
    add_test(NAME compile_errors/${name}
        COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -Wfatal-errors -D${name}
                "-I${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/mistakes.cpp")
    set_tests_properties(compile_errors/${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
endfunction()

foreach(name generic_callback callback_without_event callback_of_other_precision callback_of_two_events)
    carom_expect_error(${name} "each callback of step must take exactly one")
endforeach()
foreach(name integer_vector long_double_world)
    carom_expect_error(${name} "carom works in float or double")
endforeach()
