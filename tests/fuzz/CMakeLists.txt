# The programs behind the scripts `compare` and `run`.
add_library(trial STATIC trial.c trial_debugged.c)
target_link_libraries(trial PUBLIC dog_static)

add_executable(compare_engines compare_engines.c)
target_link_libraries(compare_engines PRIVATE trial)

add_executable(link_modules link_modules.c)
target_link_libraries(link_modules PRIVATE trial)

# Every build compiles the fuzzers, so that they are linted and cannot fall behind the library.
add_custom_target(fuzzers)
add_dependencies(fuzzers link_modules)
function(dog_add_fuzzer name)
    if(DOG_FUZZ)
        add_executable(${name}_fuzzer ${name}_fuzzer.c ${ARGN})
        target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
        add_library(${name}_fuzzer OBJECT ${name}_fuzzer.c ${ARGN})
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE trial)
    add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

dog_add_fuzzer(source mutate_text.c)
dog_add_fuzzer(module mutate_module.c)
dog_add_fuzzer(format mutate_text.c)
dog_add_fuzzer(dump)
