# Runs re2c on each .re file and bison on the grammar, writing into the build tree.
#
# No generator writes a header, so no other file has to wait for one.
find_program(RE2C re2c REQUIRED)
find_package(BISON 3.8 REQUIRED)

# Adds to `target` the C that the command in the remaining arguments makes of each file that
# matches `pattern`.
function(dog_generate target pattern)
    file(GLOB inputs CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${pattern})
    foreach(input IN LISTS inputs)
        set(output ${PROJECT_BINARY_DIR}/generated/${input}.c)
        cmake_path(GET output PARENT_PATH folder)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
            COMMAND ${ARGN} -o ${output} ${PROJECT_SOURCE_DIR}/${input}
            DEPENDS ${input}
            COMMENT "Generating C from ${input}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
endfunction()

set(re2c_command
    ${RE2C} -W -Werror --utf8 --encoding-policy fail --no-generation-date --no-version)
dog_generate(dog_runtime_objects support/*.re ${re2c_command})
dog_generate(dog_runtime_objects stdlib/*.re ${re2c_command})
dog_generate(dog_compiler_objects lexer/*.re ${re2c_command})
dog_generate(dog_compiler_objects parser/*.y
    ${BISON_EXECUTABLE} -Wall -Wdangling-alias -Wcounterexamples -Werror)

# The one header that generated C includes. The project's own files know it only by its stamp.
set(dog_native_header ${PROJECT_BINARY_DIR}/include/dog_native.h)
set(native_stamp ${PROJECT_BINARY_DIR}/generated/native_stamp.c)
file(GLOB runtime_headers CONFIGURE_DEPENDS
    include/*.h support/*.h bytecode/*.h bytecode/*.def vm/*.h)
add_custom_command(
    OUTPUT ${dog_native_header} ${native_stamp}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DHEADER=${dog_native_header}
        -DSTAMP=${native_stamp} -P ${CMAKE_CURRENT_LIST_DIR}/GatherHeader.cmake
    DEPENDS ${runtime_headers} ${CMAKE_CURRENT_LIST_DIR}/GatherHeader.cmake
    COMMENT "Gathering dog_native.h"
    VERBATIM)
target_sources(dog_runtime_objects PRIVATE ${native_stamp})
