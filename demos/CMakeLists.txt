include(${PROJECT_SOURCE_DIR}/cmake/DemoDependencies.cmake)

# All of the program but main, so that the tests can link it too. Each folder adds its part.
add_library(warpline_demos STATIC)
target_include_directories(warpline_demos PUBLIC .)
target_include_directories(warpline_demos SYSTEM PUBLIC ${WARPLINE_VULKAN_INCLUDE_DIR})
target_link_libraries(warpline_demos PUBLIC warpline PkgConfig::DEMO_LIBRARIES warpline_stb
    OpenMP::OpenMP_C $<$<BOOL:${UNIX}>:m>)
warpline_glob(kernels ${PROJECT_SOURCE_DIR}/shaders/demos/*.comp
    ${PROJECT_SOURCE_DIR}/shaders/lab/*.comp)
warpline_embed_kernels(warpline_demos ${kernels})

file(GLOB parts CONFIGURE_DEPENDS */part.cmake)
foreach(part IN LISTS parts)
    include(${part})
endforeach()
