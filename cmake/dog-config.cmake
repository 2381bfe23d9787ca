# find_package(dog) gives dog::dog (static), dog::shared, and dog::runtime (static, no compiler).
include(${CMAKE_CURRENT_LIST_DIR}/dog-targets.cmake)
