pkg_check_modules(CGLM REQUIRED IMPORTED_TARGET cglm)
warpline_glob(sources scenes/*.c)
target_sources(warpline_demos PRIVATE ${sources} viewer/headless.c viewer/orbit.c viewer/player.c
    viewer/scene_legacy.c)
target_link_libraries(warpline_demos PUBLIC warpline_legacy_gl PkgConfig::CGLM)
warpline_list_modules(warpline_demos scenes scenes)
target_include_directories(warpline_demos PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/lists)

# The legacy back end compiles its kernels from text.
set(shaders ${PROJECT_SOURCE_DIR}/shaders/demos/scenes)
warpline_glob(texts ${shaders}/*.glsl)
warpline_embed_texts(warpline_demos scene_glsl ${shaders} ${texts})

# Only the program gets the renderer, whose volk would clash with a test's libvulkan.
target_sources(warpline_program PRIVATE viewer/overlay.c viewer/window.c)
target_link_libraries(warpline_program PRIVATE warpline_renderer)
warpline_embed_kernels(warpline_program ${PROJECT_SOURCE_DIR}/shaders/viewer/picture.vert
    ${PROJECT_SOURCE_DIR}/shaders/viewer/picture.frag)

find_package(MPI QUIET COMPONENTS C)
if(MPI_C_FOUND)
    target_link_libraries(warpline_demos PRIVATE MPI::MPI_C)
    set_property(SOURCE scenes/cluster/ranks.c PROPERTY COMPILE_DEFINITIONS WARPLINE_MPI)
endif()
