# What is installed beside the libraries: the GLSL library, the CMake package and the program.

include(CMakePackageConfigHelpers)
set(glsl_folder ${CMAKE_INSTALL_DATADIR}/warpline/glsl)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Warpline)

install(DIRECTORY ${WARPLINE_GLSL_INCLUDE_DIR}/ DESTINATION ${glsl_folder})

configure_package_config_file(cmake/WarplineConfig.cmake.in package/WarplineConfig.cmake
    INSTALL_DESTINATION ${package_folder} PATH_VARS glsl_folder NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(package/WarplineConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})
install(FILES cmake/WarplineKernels.cmake DESTINATION ${package_folder})
install(EXPORT Warpline NAMESPACE Warpline:: FILE WarplineTargets.cmake
    DESTINATION ${package_folder})

if(WARPLINE_BUILD_DEMOS)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
        OUTPUT_VARIABLE to_libraries)
    set_target_properties(warpline_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_libraries}")
    install(TARGETS warpline_program)
endif()
