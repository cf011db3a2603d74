# Provides carom_stb, the folder of stb_image_write.h: the installed one if there is one, else a fetched one.
find_path(CAROM_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb)
set(stb_folder "${CAROM_STB_INCLUDE_DIR}")
if(NOT CAROM_STB_INCLUDE_DIR)
    message(STATUS "stb is not installed: fetching it")
    include(FetchContent)
    # stb has no releases to name. This commit has stb_image_write 1.16.
    FetchContent_Declare(stb
        GIT_REPOSITORY https://github.com/nothings/stb.git GIT_TAG 31c1ad37456438565541f4919958214b6e762fb4)
    FetchContent_MakeAvailable(stb)
    set(stb_folder "${stb_SOURCE_DIR}")
endif()

add_library(carom_stb INTERFACE)
target_include_directories(carom_stb SYSTEM INTERFACE "${stb_folder}")
