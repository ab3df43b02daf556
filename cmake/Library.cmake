# warpline_library(NAME DESCRIPTION text SOURCES file... LINK library...)
#
# Compiles the sources once, as NAME_objects, for the shared library NAME and the archive
# NAME_static, and installs both with the headers in include/ and a pkg-config file.
# LINK takes paths and plain names, not targets: users of the archive get the same list.

# Hidden visibility means nothing in an archive, where volk's globals would clash with a host's
# volk or libvulkan. So the archive holds one object, in which hidden symbols are made local.
function(_warpline_add_archive name)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}${CMAKE_C_OUTPUT_EXTENSION})
    if(NOT APPLE) # whose linker does this by itself
        set(localize COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${object})
    endif()
    add_custom_command(OUTPUT ${object}
        COMMAND ${CMAKE_LINKER} -r -o ${object} $<TARGET_OBJECTS:${name}_objects> ${localize}
        DEPENDS ${name}_objects $<TARGET_OBJECTS:${name}_objects>
        COMMENT "Sealing ${name}" COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name}_static STATIC ${object})
    set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name})
    if(NOT WARPLINE_INSTALL)
        set_target_properties(${name}_static PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

function(_warpline_install_pkg_config name description)
    set(private_libraries "")
    foreach(library IN LISTS ARGN)
        cmake_path(GET library PARENT_PATH folder)
        cmake_path(GET library STEM stem)
        if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
            string(APPEND private_libraries " -L${folder}")
        endif()
        string(REGEX REPLACE "^(lib|-l)" "" stem ${stem})
        string(APPEND private_libraries " -l${stem}")
    endforeach()
    # Paths are relative to the file, so that `cmake --install --prefix` and moving both work.
    foreach(kind IN ITEMS LIBDIR INCLUDEDIR DATADIR)
        cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_${kind}
            BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE to_${kind})
    endforeach()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(warpline_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" DESCRIPTION "SOURCES;LINK")
    add_library(${name}_objects OBJECT ${arg_SOURCES})
    target_include_directories(${name}_objects PUBLIC include PRIVATE .)
    target_compile_definitions(${name}_objects PRIVATE WPL_BUILDING_SHARED)
    set_target_properties(${name}_objects PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)

    add_library(${name} SHARED $<TARGET_OBJECTS:${name}_objects>)
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH_USE_LINK_PATH ON)
    if(NOT APPLE AND NOT MSVC)
        target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
    endif()
    set(targets ${name})
    if(WARPLINE_BUILD_STATIC)
        _warpline_add_archive(${name})
        list(APPEND targets ${name}_static)
    endif()

    foreach(target IN LISTS targets)
        add_library(Warpline::${target} ALIAS ${target})
        set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
        target_link_libraries(${target} PRIVATE ${arg_LINK})
        target_include_directories(${target} INTERFACE
            $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    endforeach()

    if(WARPLINE_INSTALL)
        install(TARGETS ${targets} EXPORT Warpline INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
        install(DIRECTORY include/ TYPE INCLUDE)
        _warpline_install_pkg_config(${name} "${arg_DESCRIPTION}" ${arg_LINK})
    endif()
endfunction()
