# Makes the targets PkgConfig::DEMO_LIBRARIES, OpenMP::OpenMP_C and warpline_stb.

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEMO_LIBRARIES REQUIRED IMPORTED_TARGET jansson popt)

if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    # Its OpenMP refuses a C loop that declares its index. So it gets the run time and no pragmas,
    # and the CPU's share of the demos runs on one thread.
    add_library(OpenMP::OpenMP_C INTERFACE IMPORTED)
    target_link_libraries(OpenMP::OpenMP_C INTERFACE vcomp)
else()
    find_package(OpenMP REQUIRED COMPONENTS C)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # By name: with its path, CMake warns for each program if another prefix has a libgomp too.
    set_property(TARGET OpenMP::OpenMP_C PROPERTY INTERFACE_LINK_LIBRARIES gomp)
endif()

# Debian compiles stb into a library. Elsewhere there are only its headers.
find_path(WARPLINE_STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_library(WARPLINE_STB_LIBRARY stb)
if(WARPLINE_STB_LIBRARY)
    add_library(warpline_stb INTERFACE)
    target_link_libraries(warpline_stb INTERFACE ${WARPLINE_STB_LIBRARY})
else()
    file(CONFIGURE OUTPUT stb.c CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
    add_library(warpline_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.c)
    target_compile_definitions(warpline_stb PRIVATE
        STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
    target_include_directories(warpline_stb SYSTEM PRIVATE ${WARPLINE_STB_INCLUDE_DIR})
endif()
target_include_directories(warpline_stb SYSTEM INTERFACE ${WARPLINE_STB_INCLUDE_DIR})
