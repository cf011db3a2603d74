# These need clang, and are built only when asked for by name: scripts/fuzz does that, with the sanitizers on.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    return()
endif()

function(carom_add_fuzzer name)
    add_executable(carom_${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
    target_include_directories(carom_${name}_fuzzer PRIVATE ..)
    target_compile_definitions(carom_${name}_fuzzer PRIVATE CAROM_ENABLE_ASSERTS)
    target_link_libraries(carom_${name}_fuzzer PRIVATE ${ARGN})
    target_link_options(carom_${name}_fuzzer PRIVATE -fsanitize=fuzzer)
endfunction()

carom_add_fuzzer(load carom_strict)
if(TARGET carom_polar_rules)
    carom_add_fuzzer(level carom_polar_rules)
endif()
