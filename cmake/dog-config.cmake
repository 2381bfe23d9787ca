# find_package(dog) gives dog::dog (static), dog::shared, dog::runtime (static, no compiler),
# dog::command, and the function dog_add_module.
include(${CMAKE_CURRENT_LIST_DIR}/dog-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/DogModule.cmake)
