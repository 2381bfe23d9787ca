# Two hosts that use an installed Dog. Copy this folder anywhere, and then:
#
#     cmake -S . -B build && cmake --build build && build/first && build/game
#
# If Dog is not in a standard prefix, add -DCMAKE_PREFIX_PATH=PREFIX.
cmake_minimum_required(VERSION 4.4)
project(dog_embed LANGUAGES C)

# The target exists already where a larger project has used FetchContent or add_subdirectory.
if(NOT TARGET dog::dog)
    find_package(dog REQUIRED)
endif()

foreach(host first game)
    add_executable(${host} ${host}.c)
    target_link_libraries(${host} PRIVATE dog::dog)
endforeach()
