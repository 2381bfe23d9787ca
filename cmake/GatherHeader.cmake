# Run with `cmake -P`: gathers vm/native_code.h and all that it includes of the project into HEADER,
# and writes the hash of that text to both HEADER and the C file STAMP. ROOT is the source tree.

# Gives the file's text with each project include replaced, a header only the first time.
function(gather path result)
    if(path MATCHES "\\.h$")
        get_property(is_gathered GLOBAL PROPERTY "gathered ${path}")
        if(is_gathered)
            set(${result} "" PARENT_SCOPE)
            return()
        endif()
        set_property(GLOBAL PROPERTY "gathered ${path}" ON)
    endif()
    if(path STREQUAL "dog.h")
        set(path include/dog.h)
    endif()
    file(READ "${ROOT}/${path}" rest)
    set(text "")
    while(rest MATCHES "\n#include \"([^\"]+)\"")
        set(line "${CMAKE_MATCH_0}")
        gather("${CMAKE_MATCH_1}" included)
        string(FIND "${rest}" "${line}" start)
        string(LENGTH "${line}" length)
        math(EXPR end "${start} + ${length}")
        string(SUBSTRING "${rest}" 0 ${start} before)
        string(SUBSTRING "${rest}" ${end} -1 rest)
        string(APPEND text "${before}\n${included}")
    endwhile()
    set(${result} "${text}${rest}" PARENT_SCOPE)
endfunction()

gather(vm/native_code.h text)
string(SHA256 hash "${text}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE "${HEADER}"
    "// dog_native.h: for the files that `dog build --emit-c` writes, and for nothing else.\n"
    "#define DOG_NATIVE_STAMP 0x${hash}\n\n${text}")
file(WRITE "${STAMP}"
    "#include \"bytecode/native.h\"\n\nconst uint64_t dog_native_stamp = 0x${hash};\n")
