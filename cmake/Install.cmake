# What `cmake --install` puts in a prefix, and the .deb and tarball that `cpack` makes of that.
include(CMakePackageConfigHelpers)

install(TARGETS dog_static dog_shared dog_runtime EXPORT dog)
install(FILES include/dog.h ${dog_native_header} TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

if(DOG_BUILD_COMMAND)
    install(TARGETS dog EXPORT dog)
    install(TARGETS dog_main)
    install(FILES cli/dog.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    set(data ${CMAKE_INSTALL_DATADIR})
    install(FILES cli/completions/dog.bash DESTINATION ${data}/bash-completion/completions RENAME dog)
    install(FILES cli/completions/dog.zsh DESTINATION ${data}/zsh/vendor-completions RENAME _dog)
    install(FILES cli/completions/dog.fish DESTINATION ${data}/fish/vendor_completions.d)
endif()

# find_package(dog). The libraries need only libm, so the exported targets are the whole package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dog)
install(EXPORT dog NAMESPACE dog:: FILE dog-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(dog-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/dog-config.cmake cmake/DogModule.cmake
    ${PROJECT_BINARY_DIR}/dog-config-version.cmake DESTINATION ${package_folder})

# dog.pc finds the headers from its own place, so an installed prefix may be moved.
file(RELATIVE_PATH pc_to_headers
    ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/dog.pc.in dog.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dog.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    find_program(DOG_DPKG_SHLIBDEPS dpkg-shlibdeps)
    if(DOG_DPKG_SHLIBDEPS)
        list(APPEND CPACK_GENERATOR DEB)
    endif()
    set(CPACK_PACKAGE_CONTACT "The Dog authors")
    set(CPACK_PACKAGE_DESCRIPTION "The dog command, with the libraries and header that embed Dog.")
    set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION interpreters)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    include(CPack)
endif()
