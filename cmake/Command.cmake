# The dog command.
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/cli/standalone/")
add_executable(dog ${command_sources})
add_executable(dog::command ALIAS dog)
find_package(Threads REQUIRED)
target_link_libraries(dog PRIVATE dog_static Threads::Threads ${CMAKE_DL_LIBS})

# The shared objects of `dog run --native` call the runtime inside the command, so it has all of
# that, and not just what it uses itself.
target_sources(dog PRIVATE $<TARGET_OBJECTS:dog_runtime_objects>)
set_target_properties(dog PROPERTIES EXPORT_NAME command ENABLE_EXPORTS ON)

# `dog build --native` links generated code with this. The command finds it, and dog_native.h, from
# its own place, so an installed prefix may be moved.
add_library(dog_main STATIC cli/standalone/main.c cli/execute.c cli/terminal.c
    $<TARGET_OBJECTS:dog_runtime_objects>)
set_target_properties(dog_main PROPERTIES OUTPUT_NAME dog-main)
add_dependencies(dog dog_main)
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(SOURCE cli/toolchain.c PROPERTY COMPILE_DEFINITIONS DOG_SANITIZE="${DOG_SANITIZE}"
    DOG_COVERAGE=$<BOOL:${DOG_COVERAGE}>
    DOG_COMMAND_TO_HEADERS="${to_headers}" DOG_COMMAND_TO_LIBRARIES="${to_libraries}")

# The tools need Jansson and libedit, but `dog run` must not spend its start-up loading them. So
# they are linked from their archives wherever the system has those.
function(dog_link_archive package debian_package)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(${package} QUIET ${package})
    if(NOT ${package}_FOUND)
        message(FATAL_ERROR "The dog command needs ${package} (Debian: ${debian_package}). "
            "scripts/run installs it; -DDOG_BUILD_COMMAND=OFF builds the libraries alone.")
    endif()
    target_include_directories(dog SYSTEM PRIVATE ${${package}_INCLUDE_DIRS})
    foreach(name IN LISTS ${package}_STATIC_LIBRARIES)
        find_library(DOG_LIBRARY_${name} NAMES lib${name}.a ${name}
            HINTS ${${package}_STATIC_LIBRARY_DIRS} REQUIRED)
        target_link_libraries(dog PRIVATE ${DOG_LIBRARY_${name}})
    endforeach()
endfunction()

dog_link_archive(jansson libjansson-dev)
dog_link_archive(libedit libedit-dev)
