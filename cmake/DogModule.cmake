# dog_add_module(TARGET FILE [NAME name] [IMPORT_PATHS folder...] [STRIP])
#
# Compiles the script FILE, with all that it imports, through C into TARGET, which must also link
# one of Dog's libraries. The host declares `extern const DogNative dog_compiled_NAME;` and gives
# its address to dog_read_native. NAME is the file's own by default, without its suffix.
#
# DOG_COMMAND names the dog command to use, which a cross build must set.
function(dog_add_module target script)
    cmake_parse_arguments(PARSE_ARGV 2 module "STRIP" "NAME" "IMPORT_PATHS")
    if(module_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "dog_add_module does not take: ${module_UNPARSED_ARGUMENTS}")
    endif()
    if(DOG_COMMAND)
        set(command ${DOG_COMMAND})
    elseif(TARGET dog::command)
        set(command $<TARGET_FILE:dog::command>)
    else()
        message(FATAL_ERROR "dog_add_module needs the dog command: "
            "set DOG_COMMAND to its path, or build Dog with -DDOG_BUILD_COMMAND=ON.")
    endif()

    get_filename_component(script "${script}" ABSOLUTE)
    if(NOT module_NAME)
        get_filename_component(module_NAME "${script}" NAME_WLE)
    endif()
    set(options "")
    if(module_STRIP)
        list(APPEND options --strip)
    endif()
    # Any script that an import could name counts as a source.
    get_filename_component(folder "${script}" DIRECTORY)
    set(patterns "${folder}/*.dog")
    foreach(folder IN LISTS module_IMPORT_PATHS)
        get_filename_component(folder "${folder}" ABSOLUTE)
        list(APPEND options -I "${folder}")
        list(APPEND patterns "${folder}/*.dog")
    endforeach()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.modules")
    set(output "${folder}/${module_NAME}.c")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
        COMMAND ${command} build --emit-c ${options} -o "${output}" "${script}"
        DEPENDS "${script}" ${sources} ${command}
        COMMENT "Compiling ${module_NAME} to C"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    set_source_files_properties("${output}" TARGET_DIRECTORY ${target} PROPERTIES
        COMPILE_OPTIONS "-std=gnu23;-O2;-fno-fast-math;-ffp-contract=off;-fno-math-errno;-fno-lto")
endfunction()
