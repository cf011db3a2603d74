# carom::compiled: World in both precisions, built once and optimised whatever the game's build type.
add_library(carom_compiled STATIC processor.cpp vec2.cpp world_float.cpp world_double.cpp)
add_library(carom::compiled ALIAS carom_compiled)
target_link_libraries(carom_compiled PUBLIC carom::carom)
target_compile_definitions(carom_compiled PUBLIC CAROM_COMPILED PRIVATE CAROM_LIBRARY)
target_compile_options(carom_compiled PRIVATE ${carom_warnings}) # set only beside carom's own tests and examples

# These files see inside a World, which the game's do not, and two of them have other flags. So none may be merged with
# another, by a unity build or at link time.
set_target_properties(carom_compiled PROPERTIES
    EXPORT_NAME compiled
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    CXX_SCAN_FOR_MODULES OFF
    UNITY_BUILD OFF
    INTERPROCEDURAL_OPTIMIZATION OFF)

if(MSVC)
    # The compiler refuses /O2 beside a Debug build's /RTC1 or /ZI. These variables are this folder's own copies.
    foreach(flags CMAKE_CXX_FLAGS CMAKE_CXX_FLAGS_DEBUG)
        string(REGEX REPLACE "(^| )[/-](RTC[1csu]+|Od|Ob0|JMC)" "" ${flags} "${${flags}}")
        string(REGEX REPLACE "(^| )[/-]ZI" " /Z7" ${flags} "${${flags}}")
    endforeach()
    if(CMAKE_MSVC_DEBUG_INFORMATION_FORMAT MATCHES EditAndContinue)
        set_target_properties(carom_compiled PROPERTIES MSVC_DEBUG_INFORMATION_FORMAT Embedded)
    endif()
    # A Debug build uses another C runtime, so it is installed beside the others.
    set_target_properties(carom_compiled PROPERTIES MSVC_RUNTIME_CHECKS "" DEBUG_POSTFIX d)
    target_compile_options(carom_compiled PRIVATE /O2 /Ob2 /fp:precise /bigobj
        $<IF:$<CXX_COMPILER_ID:MSVC>,/GL-,-fno-lto>)
    set(avx2_flag /arch:AVX2)
else()
    # Line numbers are enough for a backtrace, and take far less time than tracking every optimised variable.
    target_compile_options(carom_compiled PRIVATE -O2 -fno-fast-math -fno-lto $<$<CONFIG:Debug,RelWithDebInfo>:-g1>)
    set(avx2_flag -mavx2)
endif()

# The compiler is asked, since a build for two processors at once, as on macOS, must not get the flag.
include(CheckCXXSourceCompiles)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
check_cxx_source_compiles([[
    #if !(defined(__x86_64__) || defined(_M_X64)) || defined(_M_ARM64EC)
    #error this is not x86-64
    #elif (defined(_WIN32) || defined(__CYGWIN__)) && defined(__GNUC__) && !defined(__clang__)
    #error on Windows, g++ does not align the stack for AVX
    #endif
    int answer;
]] carom_can_choose_avx2)
if(carom_can_choose_avx2)
    target_sources(carom_compiled PRIVATE avx2_float.cpp avx2_double.cpp)
    set_source_files_properties(avx2_float.cpp avx2_double.cpp PROPERTIES COMPILE_OPTIONS ${avx2_flag})
    target_compile_definitions(carom_compiled PRIVATE CAROM_LIBRARY_HAS_AVX2)
endif()

if(CAROM_INSTALL)
    # The headers can be installed with no build. This ends the install script of this folder alone.
    install(CODE [[
        if(NOT EXISTS "$<TARGET_FILE:carom_compiled>")
            message(STATUS "Leaving out carom::compiled, which has not been built")
            return()
        endif()]])
    install(TARGETS carom_compiled EXPORT carom_compiled ARCHIVE DESTINATION "${CMAKE_INSTALL_LIBDIR}")
    install(EXPORT carom_compiled NAMESPACE carom:: FILE "${carom_compiled_targets}" DESTINATION "${carom_package_dir}")
endif()
