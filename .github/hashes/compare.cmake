# Runs PROGRAM, and compares what it prints with the file GOLDEN. Its first line, the SIMD back end, may differ.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND "${PROGRAM}" OUTPUT_FILE printed.txt COMMAND_ERROR_IS_FATAL ANY)
file(STRINGS printed.txt printed) # this drops the carriage returns of Windows
file(STRINGS "${GOLDEN}" golden)
list(POP_FRONT printed backend)

if(NOT printed STREQUAL golden)
    list(JOIN golden "\n  " golden)
    list(JOIN printed "\n  " printed)
    message(FATAL_ERROR "The golden hashes are\n  ${golden}\nbut the ${backend} back end printed\n  ${printed}")
endif()
message(STATUS "The ${backend} back end gives the golden hashes")
