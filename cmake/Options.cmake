# How the project's own C is compiled. These settings hold in this folder and below, so none of them
# reaches a host that builds Dog as a subproject.
include(CheckCCompilerFlag)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_compile_options(-Wall -Wextra)
if(DOG_WERROR)
    add_compile_options(-Werror)
endif()

# The language promises one rounding for each operation, and never reads errno after libm.
add_compile_options(-ffp-contract=off -fno-math-errno)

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

# Each of the VM's handlers ends by calling the next. Only the optimiser turns that call into a
# jump, so these files are optimised in every kind of build.
set(dog_handler_options -O2 -foptimize-sibling-calls)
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
