pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3)

# A library of its own: it carries volk, which a program that links libvulkan must not get.
warpline_glob(sources viewer/renderer*.c)
add_library(warpline_renderer STATIC ${sources} viewer/volk_implementation.c)
target_include_directories(warpline_renderer PUBLIC .)
target_include_directories(warpline_renderer SYSTEM PUBLIC ${WARPLINE_VULKAN_INCLUDE_DIR}
    ${WARPLINE_VOLK_INCLUDE_DIR})
target_link_libraries(warpline_renderer PUBLIC warpline PkgConfig::GLFW ${CMAKE_DL_LIBS})
