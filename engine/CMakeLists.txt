find_path(WARPLINE_VULKAN_INCLUDE_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(WARPLINE_VOLK_INCLUDE_DIR volk.h HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES volk REQUIRED)
find_package(SPIRV-Tools REQUIRED)
pkg_check_modules(SPIRV_CROSS REQUIRED IMPORTED_TARGET spirv-cross-c-shared)

warpline_glob(sources *.c)
add_library(warpline SHARED ${sources})
target_include_directories(warpline PUBLIC include PRIVATE .)
target_include_directories(warpline SYSTEM PUBLIC ${WARPLINE_VULKAN_INCLUDE_DIR}
    PRIVATE ${WARPLINE_VOLK_INCLUDE_DIR})
target_compile_definitions(warpline PRIVATE WPL_BUILDING_SHARED WPL_VERSION="${PROJECT_VERSION}"
    WPL_RUNTIME_GLSL=$<BOOL:${WARPLINE_RUNTIME_GLSL}>)
target_link_libraries(warpline PRIVATE PkgConfig::SPIRV_CROSS SPIRV-Tools-static Threads::Threads
    ${CMAKE_DL_LIBS} m)
target_link_options(warpline PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(warpline PROPERTIES LINKER_LANGUAGE CXX)

if(WARPLINE_RUNTIME_GLSL)
    find_package(SPIRV-Tools-opt REQUIRED)
    find_package(glslang REQUIRED)
    target_link_libraries(warpline PRIVATE glslang::glslang glslang::SPIRV
        glslang::glslang-default-resource-limits)
endif()

set(shaders ${PROJECT_SOURCE_DIR}/shaders)
warpline_glob(kernels ${shaders}/core/*.comp ${shaders}/ops/*.comp)
warpline_embed_kernels(warpline ${kernels})
warpline_glob(library ${shaders}/include/*.glsl)
warpline_embed_texts(warpline glsl_library ${shaders}/include ${library})
warpline_glob(operations ${shaders}/ops/*.comp ${shaders}/ops/*.glsl)
warpline_embed_texts(warpline glsl_operations ${shaders}/ops ${operations})
