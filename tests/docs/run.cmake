# Runs PROGRAM and, if EXPECTED names a file, compares what it prints with that.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND "${PROGRAM}" OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
if(EXPECTED)
    file(READ "${EXPECTED}" expected)
    if(NOT printed STREQUAL expected)
        message(FATAL_ERROR "The page says that this program prints\n${expected}but it printed\n${printed}")
    endif()
endif()
