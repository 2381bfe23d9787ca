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
