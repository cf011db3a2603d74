# Compiles every ```cpp block of README.md and docs/*.md. An error names the page and its line.
#
# A block with `int main(` is a program, which is built and run. If <!-- output --> and a ```text block come next, it
# must print exactly that. Any other block is the body of a function, with its #include lines moved out and the names
# in given.hpp in scope. Right before such a block:
#
#   <!-- given: void play_click(float); -->    declares more, for the rest of the page
#   <!-- file scope -->                        leaves the block outside any function
#   <!-- tested -->                            puts it in PAGE.inc instead, for a test that links carom_docs_code to
#                                              include and run; it is outside any function, and is given nothing

# Removes everything up to and including the first `mark` from `text`, and sets `result` to what came before it.
# `line` keeps the number of the page's line that `text` now starts on.
function(take_until mark result)
    string(FIND "${text}" "${mark}" at)
    if(at EQUAL -1)
        message(FATAL_ERROR "${page}:${line}: a block of code is never closed")
    endif()
    string(SUBSTRING "${text}" 0 ${at} taken)
    string(LENGTH "${taken}${mark}" length)
    string(SUBSTRING "${text}" ${length} -1 rest)
    string(REGEX MATCHALL "\n" newlines "${taken}${mark}")
    list(LENGTH newlines count)
    math(EXPR line "${line} + ${count}")
    set(${result} "${taken}" PARENT_SCOPE)
    set(text "${rest}" PARENT_SCOPE)
    set(line ${line} PARENT_SCOPE)
endfunction()

# Leaves the file's time alone if nothing in it changes, so that configuring again rebuilds nothing.
function(write_if_changed path content)
    file(WRITE "${path}.new" "${content}")
    file(COPY_FILE "${path}.new" "${path}" ONLY_IF_DIFFERENT)
endfunction()

function(add_program name code following_text)
    set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    write_if_changed("${stem}.cpp" "${code}")
    add_executable(docs_${name} "${stem}.cpp")
    target_link_libraries(docs_${name} PRIVATE carom_one_world)
    add_dependencies(carom_docs docs_${name})

    set(expected "")
    if(following_text MATCHES "^[ \n]*<!-- output -->[ \n]*```text\n([^`]*)```")
        set(expected "${stem}.txt")
        file(WRITE "${expected}" "${CMAKE_MATCH_1}")
    endif()
    add_test(NAME docs/${name} COMMAND ${CMAKE_COMMAND} -D PROGRAM=$<TARGET_FILE:docs_${name}> -D EXPECTED=${expected}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)
    set_tests_properties(docs/${name} PROPERTIES LABELS docs)
endfunction()

function(add_page page)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
    cmake_path(GET page STEM stem)
    string(MAKE_C_IDENTIFIER "${stem}" stem)
    file(READ "${page}" text)
    set(line 1)
    set(programs 0)
    set(fragments "")
    set(tested "")
    while(text MATCHES "```cpp\n")
        take_until("```cpp\n" prose)
        set(first_line ${line})
        set(place "#line ${line} \"${page}\"\n")
        take_until("```" code)

        if(code MATCHES "int main\\(")
            math(EXPR programs "${programs} + 1")
            add_program(${stem}_${programs} "${place}${code}" "${text}")
            continue()
        endif()
        if(prose MATCHES "<!-- given:(.*)")
            string(FIND "${CMAKE_MATCH_1}" "-->" end)
            string(SUBSTRING "${CMAKE_MATCH_1}" 0 ${end} given)
            string(APPEND fragments "${given}\n")
        endif()
        if(prose MATCHES "<!-- tested -->")
            string(APPEND tested "${place}${code}")
        elseif(prose MATCHES "<!-- file scope -->")
            string(APPEND fragments "${place}${code}")
        else()
            string(REGEX MATCHALL "#include [^\n]*\n" includes "${code}")
            string(REGEX REPLACE "#include [^\n]*" "" code "${code}")
            list(JOIN includes "" includes)
            string(APPEND fragments "${includes}void block_at_line_${first_line}() {\n${place}${code}}\n")
        endif()
    endwhile()

    if(NOT tested STREQUAL "")
        write_if_changed("${CMAKE_CURRENT_BINARY_DIR}/${stem}.inc" "#pragma once\n${tested}")
    endif()
    if(NOT fragments STREQUAL "")
        write_if_changed("${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp" "#include \"given.hpp\"\n${fragments}")
        target_sources(carom_docs PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp")
        if(NOT MSVC) # set on the file, so that they come after the warnings of the linked targets
            set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp" PROPERTIES
                COMPILE_OPTIONS "-O0;-Wno-shadow;-Wno-unused;-Wno-unused-parameter")
        endif()
    endif()
endfunction()

# Fragments are compiled and never linked, so the game's side of them need only be declared.
add_library(carom_docs OBJECT given.hpp)
set_target_properties(carom_docs PROPERTIES LINKER_LANGUAGE CXX)
target_include_directories(carom_docs PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(carom_docs PRIVATE carom_test_support)
find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
    target_link_libraries(carom_docs PRIVATE OpenMP::OpenMP_CXX)
endif()

add_library(carom_docs_code INTERFACE)
target_include_directories(carom_docs_code INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
foreach(page IN LISTS pages)
    add_page("${page}")
endforeach()
