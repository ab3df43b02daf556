/* A host with a glslang of its own. Neither side's start or end may disturb the other's. */
#include "../halve.h"

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

static void check_own_compiler(void) {
    const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                   .stage = GLSLANG_STAGE_VERTEX,
                                   .client = GLSLANG_CLIENT_VULKAN,
                                   .client_version = GLSLANG_TARGET_VULKAN_1_1,
                                   .target_language = GLSLANG_TARGET_SPV,
                                   .target_language_version = GLSLANG_TARGET_SPV_1_3,
                                   .code = "#version 450\nvoid main() { gl_Position = vec4(1); }",
                                   .default_version = 450,
                                   .default_profile = GLSLANG_NO_PROFILE,
                                   .resource = glslang_default_resource()};
    glslang_shader_t *shader = glslang_shader_create(&input);
    CHECK(glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input));
    glslang_shader_delete(shader);
}

/* Takes three different kernel files, so that the cache spares the engine none. */
int main(int argc, char **argv) {
    CHECK(argc == 4 && glslang_initialize_process());
    check_own_compiler();
    check_halving_on_new_device(NULL, argv[1]);
    check_own_compiler();

    wpl_device *gpu = wpl_device_open(NULL);
    check_halving(gpu, NULL, argv[2]);
    glslang_finalize_process();
    check_halving(gpu, NULL, argv[3]);
    wpl_device_close(gpu);
    return 0;
}
