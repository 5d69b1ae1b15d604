# The program with its desktop files and manual, and a Debian package of all that is installed.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(share ${CMAKE_INSTALL_DATADIR})
install(TARGETS slicewise)
if(TARGET slicewise_observer)
    set(injected ${CMAKE_INSTALL_LIBDIR}/slicewise)
    install(TARGETS slicewise_observer slicewise_reuse DESTINATION ${injected})
    get_target_property(cupti CUDA::cupti IMPORTED_LOCATION)
    file(REAL_PATH ${cupti} cupti)
    install(FILES ${cupti} RENAME libcupti.so.${CUDAToolkit_VERSION_MAJOR} DESTINATION ${injected})
endif()
install(PROGRAMS resources/desktop/slicewise-install-readers TYPE BIN)
install(DIRECTORY app/formats/microscopes/python/ DESTINATION ${share}/slicewise/python_readers
        PATTERN __pycache__ EXCLUDE)
install(FILES resources/desktop/slicewise.desktop DESTINATION ${share}/applications)
install(FILES resources/desktop/slicewise.xml DESTINATION ${share}/mime/packages)
install(FILES resources/icons/slicewise.svg DESTINATION ${share}/icons/hicolor/scalable/apps)
install(FILES resources/desktop/slicewise.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES resources/desktop/completion.bash RENAME slicewise
        DESTINATION ${share}/bash-completion/completions)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN __pycache__ EXCLUDE PATTERN build EXCLUDE)
include(${CMAKE_CURRENT_LIST_DIR}/InstallNotices.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The slicewise project")
set(CPACK_PACKAGE_DESCRIPTION
    "It also races ways of treating GPU memory, and says which to use.\nWithout an NVIDIA card it runs on the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so no tool finds them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-wayland, \
qt6-svg-plugins | libqt6svg6 (<< 6.7), libgl1-mesa-dri, fonts-dejavu-core, \
bitshuffle, hdf5-filter-plugin, hdf5-filter-plugin-blosc-serial, ffmpeg, python3-venv")
include(CPack)
