# The static, shared and runtime-only libraries. They share two sets of objects, so each source is
# compiled once. A new file in one of these folders needs no edit here.
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS
    support/*.c bytecode/*.c vm/*.c stdlib/*.c recorder/*.c api/*.c)
file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS
    lexer/*.c parser/*.c formatter/*.c sema/*.c codegen/*.c api/compile*.c debugger/*.c)
list(REMOVE_ITEM runtime_sources ${compiler_sources})

file(GLOB handler_sources CONFIGURE_DEPENDS vm/handlers*.c)
set_source_files_properties(${handler_sources} PROPERTIES COMPILE_OPTIONS "${dog_handler_options}")

add_library(dog_runtime_objects OBJECT ${runtime_sources})
add_library(dog_compiler_objects OBJECT ${compiler_sources})

# Makes the library `target` from the given objects. Hosts link it as dog::`alias`.
function(dog_add_library target kind alias file_name)
    add_library(${target} ${kind})
    add_library(dog::${alias} ALIAS ${target})
    foreach(objects IN LISTS ARGN)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${alias} OUTPUT_NAME ${file_name})
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE m)
endfunction()

dog_add_library(dog_static STATIC dog dog dog_runtime_objects dog_compiler_objects)
dog_add_library(dog_shared SHARED shared dog dog_runtime_objects dog_compiler_objects)
dog_add_library(dog_runtime STATIC runtime dog-runtime dog_runtime_objects)

# Before 1.0, any minor release may change the binary interface.
set_target_properties(dog_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
