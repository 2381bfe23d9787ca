# How the project's own C is compiled. These settings hold in this folder and below, so none of them
# reaches a host that builds Dog as a subproject.
include(CheckCCompilerFlag)

if((CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16) OR
    (CMAKE_C_COMPILER_ID STREQUAL "Clang" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22))
    message(FATAL_ERROR "Dog needs GCC 16 or Clang 22, or later, but ${CMAKE_C_COMPILER} is "
        "version ${CMAKE_C_COMPILER_VERSION}. Name another in CC, and use a new build folder.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra)
if(DOG_WERROR)
    add_compile_options(-Werror)
endif()

# The language promises one rounding for each operation, and never reads errno after libm.
add_compile_options(-ffp-contract=off -fno-math-errno)

# An initialiser that names one member of a union clears the rest of it, as Clang's always does.
add_compile_options($<$<C_COMPILER_ID:GNU>:-fzero-init-padding-bits=unions>)

# A few inner functions are exported for native code, and must stay as quick to call from inside.
add_compile_options(-fno-semantic-interposition)

if(DOG_SANITIZE)
    add_compile_options(-fsanitize=${DOG_SANITIZE} -fno-sanitize-recover=all -g1)
    add_link_options(-fsanitize=${DOG_SANITIZE})
endif()

if(DOG_COVERAGE)
    add_compile_options(--coverage)
    add_link_options(--coverage)
endif()

# Counters alone guide the fuzzers, and cost so little that the other tests can share the build.
if(DOG_FUZZ)
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
    ${PROJECT_BINARY_DIR}/generated)

# Each of the VM's handlers is made of inline functions that only the optimiser can reduce to a few
# instructions and a jump, so these files are optimised in every kind of build.
set(dog_handler_options -O2)
# The other flags keep each handler's jump its own, so that the processor predicts it apart.
foreach(flag -fno-stack-protector -fcf-protection=none -fno-crossjumping -fno-tree-tail-merge
        -fno-ipa-icf -ftracer -fno-tree-slp-vectorize)
    string(MAKE_C_IDENTIFIER "DOG_HAS${flag}" supported)
    check_c_compiler_flag(${flag} ${supported})
    if(${supported})
        list(APPEND dog_handler_options ${flag})
    endif()
endforeach()

# Sanitisers and counters keep those calls from becoming jumps, so the handlers then return to a
# plain loop.
if(DOG_SANITIZE OR DOG_COVERAGE OR DOG_PLAIN_LOOP)
    list(APPEND dog_handler_options -DDOG_PLAIN_LOOP=1)
elseif(DOG_FUSION)
    list(APPEND dog_handler_options -DDOG_FUSION=1)
endif()
