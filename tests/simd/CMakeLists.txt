# The back end that the build's own flags choose.
carom_add_doctest(carom_simd_tests lanes_test.cpp)

# Builds the same file for another back end. Each is a program of its own, since the linker keeps one copy of an inline
# function from the standard library, whatever flags each object was built with.
function(carom_add_back_end name)
    set(target carom_simd_${name}_tests)
    add_executable(${target} lanes_test.cpp)
    target_link_libraries(${target} PRIVATE carom_test_support)
    target_compile_options(${target} PRIVATE ${ARGN})
    target_compile_definitions(${target} PRIVATE CAROM_TEST_BACK_END="${name}")
    add_dependencies(carom_suite ${target})
    add_test(NAME simd/lanes_${name} COMMAND ${target})
    set_tests_properties(simd/lanes_${name} PROPERTIES LABELS suite FAIL_REGULAR_EXPRESSION "test cases: +0 ")
endfunction()

carom_add_back_end(scalar -DCAROM_NO_SIMD)

if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs([[
        #ifdef CAROM_NO_SIMD
        #error the build asks for the scalar back end everywhere
        #endif
        int main() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 0 : 1; }
    ]] CAROM_RUNS_AVX2)
endif()
if(CAROM_RUNS_AVX2)
    # With FMA the compiler is able to fuse a product with a sum, and the tests show that it does not.
    carom_add_back_end(avx2 -mavx2 -mfma)
else()
    message(STATUS "AVX2 cannot run in this build: leaving out its back end's tests")
endif()
