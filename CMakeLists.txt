cmake_minimum_required(VERSION 3.21)

# The public header holds the version, so that it is written once.
file(STRINGS include/dog.h version_line REGEX "^#define DOG_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(dog VERSION ${version} LANGUAGES C
    DESCRIPTION "A statically typed script language for hosts written in C")

option(DOG_BUILD_COMMAND "Build the dog command" ${PROJECT_IS_TOP_LEVEL})
option(DOG_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DOG_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(DOG_FUSION "Build the VM's fused handlers, which take most of the compile time" ON)
option(DOG_PLAIN_LOOP "Run the VM's handlers from a loop that can count them" OFF)
set(DOG_SANITIZE "" CACHE STRING "Sanitisers to build with, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
    endif()
endif()

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Libraries.cmake)
include(cmake/Generate.cmake)
if(DOG_BUILD_COMMAND)
    include(cmake/Command.cmake)
endif()
if(DOG_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
