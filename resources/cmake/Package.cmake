# What `cmake --install` installs, and the .deb that CPack makes of the program.

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DOCDIR share/doc/evoscope)
include(GNUInstallDirs)

set(package ${PROJECT_SOURCE_DIR}/resources/package)
set(data ${CMAKE_INSTALL_DATADIR})
add_custom_command(OUTPUT evoscope.1.gz COMMAND ${package}/write-man-page $<TARGET_FILE:evoscope> evoscope.1.gz
                   DEPENDS evoscope ${package}/write-man-page)
add_custom_target(evoscope_man_page ALL DEPENDS evoscope.1.gz)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS evoscope)
if(TARGET evoscope_mpi)
    install(TARGETS evoscope_mpi DESTINATION lib/evoscope) # Where findCompanion() looks.
endif()
install(FILES ${package}/evoscope.desktop DESTINATION ${data}/applications)
install(FILES ${package}/evoscope.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(FILES ${package}/evoscope.xml DESTINATION ${data}/mime/packages)
install(FILES ${package}/evoscope.bash DESTINATION ${data}/bash-completion/completions RENAME evoscope)
install(FILES ${PROJECT_BINARY_DIR}/evoscope.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY docs TYPE DOC)
# What the manual links to.
install(DIRECTORY resources/bodies resources/example resources/functions resources/python resources/simulators resources/tasks DESTINATION ${CMAKE_INSTALL_DOCDIR}/resources
        PATTERN __pycache__ EXCLUDE)
install(FILES gpu/tasks/task.h DESTINATION ${CMAKE_INSTALL_DOCDIR}/gpu/tasks)
install(FILES app/api/evoscope/search.h DESTINATION ${CMAKE_INSTALL_DOCDIR}/app/api/evoscope)
install(FILES README.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

# Debian wants an address and a changelog in every package. The project has no address, so a packager gives their own.
set(EVOSCOPE_MAINTAINER "The Evoscope project <nobody@evoscope.invalid>" CACHE STRING "Of the .deb, as Name <address>")
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${PROJECT_BINARY_DIR}/changelog "evoscope (${PROJECT_VERSION}) unstable; urgency=medium\n\n"
           "  * The source's git history lists the changes.\n\n -- ${EVOSCOPE_MAINTAINER}  ${now}\n")
execute_process(COMMAND gzip -9nf changelog WORKING_DIRECTORY ${PROJECT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${PROJECT_BINARY_DIR}/changelog.gz TYPE DOC)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME engine)
set(config ${CMAKE_INSTALL_LIBDIR}/cmake/Evoscope)
install(TARGETS evoscope_api EXPORT Evoscope INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY app/api/evoscope TYPE INCLUDE)
install(EXPORT Evoscope NAMESPACE Evoscope:: FILE EvoscopeConfig.cmake DESTINATION ${config})
write_basic_package_version_file(EvoscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/EvoscopeConfigVersion.cmake DESTINATION ${config})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME evoscope)
set(CPACK_PACKAGE_CONTACT ${EVOSCOPE_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION "Evoscope evolves tours, plans for fleets, neural networks and the variables
of functions, on an NVIDIA GPU or the CPU, and shows them live. Runs can be
saved, rewound, compared, tuned and exported.")
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};Evoscope;program;/")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PROJECT_CONFIG_FILE ${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
# What is loaded or started at run time, which no scan of the libraries finds.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fontconfig, fonts-dejavu-core, fonts-inter, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12), qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gmt-gshhg-low, openmpi-bin")
include(CPack)
