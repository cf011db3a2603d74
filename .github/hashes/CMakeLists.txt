# Checks that this compiler gives the golden hashes, from the headers alone. scripts/platforms does so for many builds
# on Linux; this project needs only CMake, so it suits any system.
cmake_minimum_required(VERSION 3.21...3.31)
project(carom_hashes LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
add_subdirectory("${checkout}" carom)

add_executable(hashes "${checkout}/tests/platforms/every_feature.cpp" "${checkout}/tests/platforms/hashes.cpp")
target_include_directories(hashes PRIVATE "${checkout}/tests" "${checkout}/bench")
target_link_libraries(hashes PRIVATE carom::carom)
if(MSVC)
    target_compile_options(hashes PRIVATE /bigobj) # both precisions of World are in one file
endif()

enable_testing()
add_test(NAME hashes COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=$<TARGET_FILE:hashes>"
    "-DGOLDEN=${checkout}/tests/platforms/golden.txt" -P "${PROJECT_SOURCE_DIR}/compare.cmake")
