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

# Puts `text` before `anchor` in the test's own copy of a header, which comes first on its include path.
function(carom_patch_header name header anchor text)
    set(original "${PROJECT_SOURCE_DIR}/include/carom/${header}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
    file(READ "${original}" source)
    string(REPLACE "${anchor}" "${text}\n${anchor}" patched "${source}")
    if(patched STREQUAL source)
        message(FATAL_ERROR "compile_errors/${name}: ${header} no longer has '${anchor}'")
    endif()
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/${name}/carom/${header}" "${patched}")
endfunction()

# Passes if new_field.cpp, with the headers patched for `name`, makes the compiler say `message`, or compiles if that
# is empty.
function(carom_expect_of_patch name message)
    add_test(NAME compile_errors/${name}
        COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -fsyntax-only -Wfatal-errors "-I${CMAKE_CURRENT_BINARY_DIR}/${name}"
                "-I${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/new_field.cpp")
    if(message)
        set_tests_properties(compile_errors/${name} PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${message}")
    endif()
endfunction()

set(circle_end "CAROM_ALWAYS_INLINE friend bool operator==(const CircleBody&")
set(line_end "CAROM_ALWAYS_INLINE friend bool operator==(const LineBody&")
set(circle_row "row(\"sense_mask\"")
set(line_row "row(\"one_way\"")
set(tables detail/store/fields.hpp)

carom_patch_header(circle_field_without_row bodies.hpp "${circle_end}" "T extra = 0;")
carom_patch_header(line_field_without_row bodies.hpp "${line_end}" "bool extra = false;")
carom_patch_header(setting_without_row settings.hpp "void* error_context" "Vec2<T> extra{};")
carom_patch_header(row_with_wrong_member bodies.hpp "${line_end}" "T extra = 0;")
carom_patch_header(row_with_wrong_member ${tables} "${line_row}"
    "row(\"extra\", &Body::radius, Valid::amount, InSection{\"XTRA\"});")
foreach(name circle_field_without_row line_field_without_row setting_without_row row_with_wrong_member)
    carom_expect_of_patch(${name} "each field needs exactly one row")
endforeach()

carom_patch_header(field_in_released_record bodies.hpp "${line_end}" "T extra = 0;")
carom_patch_header(field_in_released_record ${tables} "${line_row}"
    "row(\"extra\", &Body::extra, Valid::amount, InRecord{});")
carom_expect_of_patch(field_in_released_record "a new field must be saved InSection")

set(good_row "row(\"extra\", &Body::extra, Valid::amount, InSection{\"XTRA\"});")
carom_patch_header(circle_field_not_in_sim bodies.hpp "${circle_end}" "T extra = 0;")
carom_patch_header(circle_field_not_in_sim ${tables} "${circle_row}" "${good_row}")
carom_expect_of_patch(circle_field_not_in_sim "store_circle and circle_of must both handle every field")

carom_patch_header(line_field_with_row bodies.hpp "${line_end}" "T extra = 0;")
carom_patch_header(line_field_with_row ${tables} "${line_row}" "${good_row}")
carom_expect_of_patch(line_field_with_row "")
