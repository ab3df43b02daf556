# Hosts that bring their own copy of something that the engine uses too.
enable_language(CXX)
find_package(Vulkan REQUIRED)
find_path(VOLK_INCLUDE_DIR volk.h HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES volk REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)

add_library(own_volk INTERFACE)
target_compile_definitions(own_volk INTERFACE OWN_VOLK)
target_include_directories(own_volk INTERFACE ${VOLK_INCLUDE_DIR})
target_link_libraries(own_volk INTERFACE Vulkan::Headers ${CMAKE_DL_LIBS})

# Exported, a host's symbols could take the place of the library's own.
set(CMAKE_ENABLE_EXPORTS ON)
consumer(libvulkan vulkan_host.c Vulkan::Vulkan)
consumer(own_volk vulkan_host.c own_volk)
consumer(own_glslang glslang_host.c glslang::glslang glslang::SPIRV
    glslang::glslang-default-resource-limits)

add_executable(plugin_host plugin_host.c)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
add_library(plugin_shared MODULE plugin.c)
add_library(plugin_static MODULE plugin.c)
target_link_libraries(plugin_shared PRIVATE Warpline::warpline)
target_link_libraries(plugin_static PRIVATE Warpline::warpline_static)
# Exported, the unique symbols of a static glslang would keep the plug-in loaded for ever.
target_link_options(plugin_static PRIVATE LINKER:--exclude-libs,ALL)
