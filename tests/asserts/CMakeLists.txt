# Builds probe.cpp with the flags that follow, and passes if it prints `output`.
function(carom_expect_assertion name output)
    add_executable(carom_asserts_${name} probe.cpp)
    target_link_libraries(carom_asserts_${name} PRIVATE carom_strict)
    target_compile_options(carom_asserts_${name} PRIVATE ${ARGN})
    add_test(NAME asserts/${name} COMMAND carom_asserts_${name})
    set_tests_properties(asserts/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

# Each sets NDEBUG the opposite way from what the standard assert would need.
carom_expect_assertion(on
    "probe.cpp:[0-9]+: carom's assertion `evaluate\\(false\\)` failed: the reason.*aborted after 2 evaluations"
    -DCAROM_ENABLE_ASSERTS -DNDEBUG)
carom_expect_assertion(off "^went on after 0 evaluations" -UCAROM_ENABLE_ASSERTS -UNDEBUG)
