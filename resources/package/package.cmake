# What is installed: the `library` with its headers, and the `program` with all that a desktop needs.
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/odescope)
write_basic_package_version_file(odescopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY core DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/odescope COMPONENT library FILES_MATCHING PATTERN *.h)
install(EXPORT odescopeNumerics NAMESPACE odescope:: DESTINATION ${config_folder} COMPONENT library)
install(EXPORT odescopeTargets NAMESPACE odescope:: DESTINATION ${config_folder} COMPONENT library)
install(FILES ${here}/odescopeConfig.cmake ${PROJECT_BINARY_DIR}/odescopeConfigVersion.cmake
    DESTINATION ${config_folder} COMPONENT library)

if(NOT ODESCOPE_WINDOW)
    return()
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
set(shared ${CMAKE_INSTALL_DATAROOTDIR})
file(ARCHIVE_CREATE OUTPUT ${PROJECT_BINARY_DIR}/odescope.1.gz PATHS ${here}/odescope.1 FORMAT raw COMPRESSION GZip)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${here}/odescope.1)
install(TARGETS odescope)
install(FILES ${PROJECT_BINARY_DIR}/odescope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/odescope.desktop DESTINATION ${shared}/applications)
install(FILES ${here}/odescope.xml DESTINATION ${shared}/mime/packages)
install(FILES resources/icons/odescope.svg DESTINATION ${shared}/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md ${here}/copyright DESTINATION ${shared}/doc/odescope)
install(DIRECTORY docs DESTINATION ${shared}/doc/odescope)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME odescope)
set(CPACK_PACKAGE_CONTACT "The Odescope developers")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Draw a dataset, choose how to augment the model, and watch the flow and its
cost change as it trains. It implements \"Dissecting Neural ODEs\", with lessons,
and exports figures and models.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beside the libraries that it links: Qt's platforms, and the fonts of the window and of its formulas.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-inter, fonts-stix, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "dataset-fashion-mnist, ffmpeg, fonts-droid-fallback")
include(CPack)
