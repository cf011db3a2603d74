# One program, built against today's headers and against those of version 1.0. The report takes the old ones from the
# history and puts them in the build folder, where they hide today's.
set(first_headers "${PROJECT_BINARY_DIR}/first_release/include")
carom_add_bench(release_today ON_DEMAND SOURCES main.cpp)
carom_add_bench(release_first ON_DEMAND SOURCES main.cpp)
target_include_directories(carom_bench_release_first BEFORE PRIVATE "${first_headers}")

# Without them the build must fail, and not quietly take today's.
target_compile_options(carom_bench_release_first PRIVATE
    "$<IF:$<BOOL:${MSVC}>,/FI,-include>${first_headers}/carom/version.hpp")
