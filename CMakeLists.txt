cmake_minimum_required(VERSION 3.20)
project(dog VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off)

file(GLOB sources CONFIGURE_DEPENDS
    support/*.c lexer/*.c parser/*.c sema/*.c codegen/*.c bytecode/*.c vm/*.c stdlib/*.c api/*.c)
add_library(dog_static STATIC ${sources})
target_include_directories(dog_static PUBLIC . include)
target_link_libraries(dog_static PUBLIC m)
