# Sets engine_includes and engine_libraries, the latter in link order.
#
# Files are looked for one by one. The CMake packages of glslang and SPIRV-Tools differ between
# versions, the Vulkan SDK does not always have them, and their targets clash with those of a host
# that builds its own copies.

set(engine_includes "")
set(engine_libraries "")

macro(need_header variable header)
    find_path(${variable} ${header} ${ARGN} REQUIRED)
    list(APPEND engine_includes ${${variable}})
endmacro()

macro(add_library_file name)
    find_library(WARPLINE_${name}_LIBRARY ${name} ${ARGN})
    mark_as_advanced(WARPLINE_${name}_LIBRARY)
    if(WARPLINE_${name}_LIBRARY)
        list(APPEND engine_libraries ${WARPLINE_${name}_LIBRARY})
    endif()
endmacro()

need_header(WARPLINE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
need_header(WARPLINE_VOLK_INCLUDE_DIR volk.h PATH_SUFFIXES volk Volk)
need_header(WARPLINE_XXHASH_INCLUDE_DIR xxhash.h)
need_header(WARPLINE_SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h)
need_header(WARPLINE_SPIRV_CROSS_INCLUDE_DIR spirv_cross_c.h PATH_SUFFIXES spirv_cross)
add_library_file(spirv-cross-c-shared REQUIRED)

if(WARPLINE_RUNTIME_GLSL)
    need_header(WARPLINE_GLSLANG_INCLUDE_DIR glslang/Include/glslang_c_interface.h)
    add_library_file(SPIRV REQUIRED)
    add_library_file(glslang REQUIRED)
    add_library_file(glslang-default-resource-limits REQUIRED)
    # Older versions come in more pieces, which must be of the same installation.
    cmake_path(GET WARPLINE_glslang_LIBRARY PARENT_PATH folder)
    foreach(piece IN ITEMS MachineIndependent GenericCodeGen OGLCompiler OSDependent)
        add_library_file(${piece} PATHS ${folder} NO_DEFAULT_PATH)
    endforeach()
    add_library_file(SPIRV-Tools-opt REQUIRED)
endif()
add_library_file(SPIRV-Tools REQUIRED)

# Those libraries are C++, and the engine's users need not be. A toolchain from another prefix
# may bring a newer runtime than the compiler's.
set(runtimes ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtimes INCLUDE REGEX "c\\+\\+")
list(REMOVE_DUPLICATES runtimes)
cmake_path(GET WARPLINE_SPIRV-Tools_LIBRARY PARENT_PATH folder)
foreach(runtime IN LISTS runtimes)
    add_library_file(${runtime} PATHS ${folder} NO_DEFAULT_PATH)
    if(NOT WARPLINE_${runtime}_LIBRARY)
        list(APPEND engine_libraries ${runtime})
    endif()
endforeach()

if(UNIX)
    list(APPEND engine_libraries pthread ${CMAKE_DL_LIBS} m)
endif()
