# The dog command.
file(GLOB_RECURSE command_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(dog ${command_sources})
target_link_libraries(dog PRIVATE dog_static)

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
