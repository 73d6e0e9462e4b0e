# What is installed, and how it is packed. The installed tree may be moved.
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Ooze)
foreach(library ooze ooze_static)
    install(TARGETS ${library} EXPORT ${library} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${library} NAMESPACE Ooze:: DESTINATION ${config_folder})
endforeach()
install(FILES include/ooze/gpu.h include/ooze/ooze.h $<$<BOOL:${OOZE_WITH_VULKAN}>:${PROJECT_SOURCE_DIR}/include/ooze/vulkan.h>
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ooze)

# A program that was written for one release works with every later one.
write_basic_package_version_file(OozeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
get_property(installed_packages GLOBAL PROPERTY OOZE_INSTALLED_PACKAGES)
configure_file(cmake/OozeConfig.cmake.in OozeConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/OozeConfig.cmake ${PROJECT_BINARY_DIR}/OozeConfigVersion.cmake DESTINATION ${config_folder})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
get_property(installed_libraries GLOBAL PROPERTY OOZE_INSTALLED_LIBRARIES)
list(TRANSFORM installed_libraries PREPEND -l)
list(JOIN installed_libraries " " installed_libraries)
configure_file(cmake/ooze.pc.in ooze.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/ooze.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY shaders DESTINATION ${CMAKE_INSTALL_DATADIR}/ooze)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/ooze)

if(OOZE_BUILD_APPS)
    install(TARGETS ooze_cli ooze_scene)
    install(FILES include/ooze/scene.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ooze)
    install(DIRECTORY scenes examples DESTINATION ${CMAKE_INSTALL_DATADIR}/ooze)
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ DEB)
    set(CPACK_PACKAGE_NAME ooze)
    set(CPACK_PACKAGE_CONTACT "The Ooze developers")
    set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
    include(CPack)
endif()
