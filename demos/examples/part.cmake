pkg_check_modules(EXAMPLE_LIBRARIES REQUIRED IMPORTED_TARGET cglm epoxy glfw3 popt)
target_link_libraries(PkgConfig::EXAMPLE_LIBRARIES INTERFACE warpline_stb)
set(shaders ${PROJECT_SOURCE_DIR}/shaders/examples)

# warpline_example(NAME LIBRARY SHADER...): NAME.c becomes the program example_NAME.
function(warpline_example name library)
    add_executable(example_${name} examples/${name}.c)
    target_link_libraries(example_${name} PRIVATE ${library})
    list(TRANSFORM ARGN PREPEND ${shaders}/)
    warpline_embed_kernels(example_${name} ${ARGN})
endfunction()

add_library(warpline_example_support STATIC examples/example.c)
target_link_libraries(warpline_example_support PUBLIC warpline PkgConfig::EXAMPLE_LIBRARIES
    $<$<BOOL:${UNIX}>:m>)
add_library(warpline_example_guest STATIC examples/vulkan_guest.c)
target_link_libraries(warpline_example_guest PUBLIC warpline_example_support warpline_renderer)

warpline_example(saxpy warpline saxpy.comp)
warpline_example(vulkan_particles warpline_example_guest
    particles.comp particles.vert particles.frag)
warpline_example(vulkan_sprites warpline_example_guest
    sprites_place.comp sprites_cull.comp sprites.vert sprites.frag)
warpline_example(gl_postprocess warpline_example_support neon.comp)
warpline_embed_texts(example_gl_postprocess gl_scene ${shaders}
    ${shaders}/gl_scene.vert ${shaders}/gl_scene.frag)
warpline_example(saxpy_2005 PkgConfig::EXAMPLE_LIBRARIES)
warpline_embed_texts(example_saxpy_2005 saxpy_2005 ${shaders} ${shaders}/saxpy_2005.frag)
