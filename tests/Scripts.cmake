# The tests that drive the dog command from outside.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
    message(STATUS "Most tests are left out: they need Python 3.10. scripts/test installs it.")
    return()
endif()

set(test_environment
    DOG=$<TARGET_FILE:dog> DOG_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER}
    XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache
    DOG_BUILD_TYPE=$<CONFIG> DOG_COVERAGE=$<BOOL:${DOG_COVERAGE}>
    DOG_SANITIZE=${DOG_SANITIZE} PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} PYTHONDONTWRITEBYTECODE=1)

# The remaining arguments are the command.
function(dog_add_outside_test name label)
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES
        LABELS ${label} TIMEOUT 900 ENVIRONMENT "${test_environment}")
endfunction()

# Runs a Python script of this folder, with the remaining arguments.
function(dog_add_script_test name label script)
    dog_add_outside_test(${name} ${label}
        Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${ARGN})
endfunction()

# Runs the conformance cases and the examples in one way.
function(dog_add_conformance way)
    dog_add_script_test(conformance_${way} conformance conformance/run ${ARGN} $<TARGET_FILE:dog>)
    dog_add_script_test(examples_${way} examples examples_test.py ${ARGN})
endfunction()

dog_add_conformance(default)
dog_add_conformance(unoptimised --flags=-O0)
dog_add_conformance(compiled --compiled)
dog_add_conformance(recorded "--flags=--record --dump /dev/null --gc-stress=full")
dog_add_conformance(full_stress --flags=--gc-stress=full)
dog_add_conformance(incremental_stress --flags=--gc-stress=incremental)

# Some of the matrix: `tests/native_matrix.py --all` runs the whole of it.
dog_add_script_test(native_gcc native native_matrix.py gcc)
dog_add_script_test(native_clang native native_matrix.py clang-22)
set_tests_properties(native_gcc native_clang PROPERTIES SKIP_RETURN_CODE 77 COST 90)

dog_add_script_test(benchmarks examples benchmarks_test.py)
dog_add_script_test(builtin_benchmarks examples
    ../scripts/bench-builtins --check --dog $<TARGET_FILE:dog>)
dog_add_script_test(docs docs docs_test.py)

dog_add_script_test(random_programs fuzz fuzz/compare --count 200)
if(DOG_FUZZ)
    dog_add_script_test(fuzzers fuzz fuzz/run --quick --seconds 3)
endif()

file(GLOB command_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cli/*_test.py)
foreach(script IN LISTS command_tests)
    cmake_path(GET script STEM name)
    dog_add_script_test(cli_${name} cli ${script})
endforeach()

# These drive the editor protocols with the clients in package.json.
find_program(DOG_NODE node)
if(DOG_NODE AND EXISTS ${PROJECT_SOURCE_DIR}/node_modules)
    file(GLOB editor_tests CONFIGURE_DEPENDS editor/*.test.js)
    foreach(script IN LISTS editor_tests)
        cmake_path(GET script STEM name)
        dog_add_outside_test(editor_${name} editor ${DOG_NODE} --test ${script})
    endforeach()
else()
    message(STATUS "The editor tests are left out: they need Node.js and the clients in "
        "package.json. scripts/test installs them.")
endif()

# A host built in the ordinary way could not link with a sanitised library.
if(DOG_INSTALL AND NOT DOG_SANITIZE)
    dog_add_script_test(packaging packaging packaging/packaging_test.py)
    set_tests_properties(packaging PROPERTIES COST 100)
endif()
