find_package(PkgConfig)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
endif()
if(NOT CMOCKA_FOUND)
    message(STATUS "The tests are left out: they need cmocka. scripts/test installs it.")
    return()
endif()

# Each unit/NAME_test.c is a program. Any other C file there is a helper that they may all use.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB unit_helpers CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_helpers EXCLUDE REGEX "_test\\.c$")
if(NOT DOG_BUILD_COMMAND)
    list(FILTER unit_tests EXCLUDE REGEX "/api_native_test\\.c$")
endif()

add_compile_definitions(DOG_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
set(unit_libraries dog_static PkgConfig::CMOCKA m)
if(unit_helpers)
    add_library(unit_helpers STATIC ${unit_helpers})
    target_link_libraries(unit_helpers PUBLIC ${unit_libraries})
    set(unit_libraries unit_helpers)
endif()

foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${unit_libraries})
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 300)
endforeach()

find_package(Threads REQUIRED)
target_link_libraries(api_threads_test PRIVATE Threads::Threads)

# Few machines have a decimal-comma locale ready, so one is compiled into the build tree.
add_test(NAME comma_locale
    COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
set_tests_properties(comma_locale PROPERTIES FIXTURES_SETUP comma_locale)
set_tests_properties(api_locale_test PROPERTIES
    FIXTURES_REQUIRED comma_locale ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})

add_subdirectory(fuzz)
add_subdirectory(${PROJECT_SOURCE_DIR}/examples/embed embed)

if(DOG_BUILD_COMMAND)
    dog_add_module(api_native_test unit/api_native.dog)
    include(Scripts.cmake)
endif()
