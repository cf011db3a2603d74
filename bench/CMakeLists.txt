# Each engine has a program of its own: the two Box2Ds share their names and cannot be linked together.
# scripts/bench runs the programs in turns, and compares them.

find_package(benchmark 1.6 QUIET)
if(NOT benchmark_FOUND)
    message(STATUS "Google Benchmark is not installed: fetching it")
    include(FetchContent)
    set(BENCHMARK_ENABLE_TESTING OFF)
    set(BENCHMARK_ENABLE_INSTALL OFF)
    set(BENCHMARK_ENABLE_WERROR OFF) # a compiler newer than the release may warn about its sources
    FetchContent_Declare(benchmark GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.5 GIT_SHALLOW ON)
    FetchContent_MakeAvailable(benchmark)
endif()

set(best_flags "")
if(NOT CMAKE_CROSSCOMPILING AND NOT MSVC AND NOT carom_bench_untimed)
    include(CheckCXXSourceRuns)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx2\"); }" carom_cpu_has_avx2)
    if(carom_cpu_has_avx2)
        set(best_flags -mavx2)
    endif()
endif()

# Adds the program carom_bench_NAME. FLAGS replace the best ones for this CPU. ON_DEMAND leaves it out of a plain build.
function(carom_add_bench name)
    cmake_parse_arguments(PARSE_ARGV 1 arg ON_DEMAND "" "SOURCES;LIBRARIES;FLAGS")
    if(NOT arg_FLAGS)
        set(arg_FLAGS ${best_flags})
    endif()
    set(target carom_bench_${name})
    add_executable(${target} ${arg_SOURCES})
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
    target_compile_options(${target} PRIVATE ${arg_FLAGS})
    target_link_libraries(${target} PRIVATE carom_strict benchmark::benchmark ${arg_LIBRARIES})
    if(carom_bench_untimed) # .ci/run only checks that they build, so they need no step of their own
        if(name MATCHES "^(scenes|contacts|queries|world|memory|threads)$")
            target_link_libraries(${target} PRIVATE carom_one_world)
        endif()
        target_link_libraries(${target} PRIVATE carom_unoptimised)
    endif()
    set_target_properties(${target} PROPERTIES
        EXCLUDE_FROM_ALL ${arg_ON_DEMAND} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
    set_property(GLOBAL APPEND PROPERTY carom_bench_programs "${name}=$<TARGET_FILE:${target}>")
endfunction()

carom_add_bench(profile SOURCES profile.cpp)
carom_add_bench(scenes SOURCES programs/scenes.cpp)
carom_add_bench(contacts SOURCES programs/contacts.cpp)
carom_add_bench(queries SOURCES programs/queries.cpp)
carom_add_bench(collision SOURCES programs/collision.cpp)
carom_add_bench(world SOURCES programs/world.cpp)
carom_add_bench(memory SOURCES programs/memory.cpp support/heap_meter.cpp)
if(NOT carom_bench_untimed)
    target_sources(carom_bench_memory PRIVATE ../tests/support/instantiate.cpp)
endif()
target_include_directories(carom_bench_memory PRIVATE ../tests)

carom_add_bench(scenes_double ON_DEMAND SOURCES programs/scenes.cpp FLAGS ${best_flags} -DCAROM_BENCH_REAL=double)
if(NOT MSVC)
    carom_add_bench(scenes_plain ON_DEMAND SOURCES programs/scenes.cpp FLAGS -O2)
    carom_add_bench(scenes_debug ON_DEMAND SOURCES programs/scenes.cpp FLAGS -O0 -g -UNDEBUG)
    if(TARGET carom::compiled)
        set(linked ON_DEMAND SOURCES programs/scenes.cpp LIBRARIES carom::compiled)
        carom_add_bench(scenes_compiled ${linked} FLAGS -O2)
        carom_add_bench(scenes_compiled_debug ${linked} FLAGS -O0 -g -UNDEBUG)
    endif()
endif()

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    carom_add_bench(threads SOURCES programs/threads.cpp LIBRARIES OpenMP::OpenMP_CXX)
else()
    message(STATUS "Benchmarks: skipping threads, which need OpenMP")
endif()

add_subdirectory(release)

# A folder each, so that each Box2D's imported target, box2d::box2d, is seen only there.
add_subdirectory(peers/box2d3)
add_subdirectory(peers/box2d2)
add_subdirectory(peers/chipmunk)

# Tells the report what can be built, and how it is compiled.
get_property(programs GLOBAL PROPERTY carom_bench_programs)
list(JOIN programs "\n" programs)
list(JOIN best_flags " " best_flags)
file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/bench/$<CONFIG>.ini" CONTENT "[programs]\n${programs}\n[compiler]
path=${CMAKE_CXX_COMPILER}\nname=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}
flags=${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE} ${best_flags}\n")
