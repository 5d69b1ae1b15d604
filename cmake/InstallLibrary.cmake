# The C interface, for find_package(slicewise) and pkg-config. Both work wherever it is moved to.
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
install(TARGETS slicewise_api EXPORT slicewise INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT slicewise NAMESPACE slicewise:: FILE slicewiseConfig.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/slicewise)
write_basic_package_version_file(slicewiseConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/slicewiseConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/slicewise)

file(RELATIVE_PATH prefix_from_pkgconfig /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/slicewise.pc.in slicewise.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/slicewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
