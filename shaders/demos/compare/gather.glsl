// Runs a legacy gather kernel on Vulkan, unchanged. Its samplers become numbers of buffers, and its
// uniforms become globals, which wpl_bind() sets from the push block.

layout(local_size_x = 32, local_size_y = 4) in;

layout(push_constant) uniform Launch {
    ivec4 wpl_values[7];
    ivec2 wpl_size;
};

layout(binding = 0) writeonly buffer Result { vec4 wpl_result[]; };
layout(binding = 1) readonly buffer Input0 { vec4 wpl_input0[]; };
layout(binding = 2) readonly buffer Input1 { vec4 wpl_input1[]; };
layout(binding = 3) readonly buffer Input2 { vec4 wpl_input2[]; };

vec4 wpl_fetch(int array, ivec2 at) {
    int index = at.y * wpl_size.x + at.x;
#if INPUTS > 2
    if (array == 2) return wpl_input2[index];
#endif
#if INPUTS > 1
    if (array == 1) return wpl_input1[index];
#endif
#if INPUTS > 0
    return wpl_input0[index];
#else
    return vec4(0);
#endif
}

void wpl_bind();
vec4 gather(ivec2 at);

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    wpl_bind();
    if (all(lessThan(at, wpl_size))) wpl_result[at.y * wpl_size.x + at.x] = gather(at);
}

#define uniform
#define sampler2D int
#define texelFetch(array, at, level) wpl_fetch(array, at)
#define textureSize(array, level) wpl_size
#define OUTPUTS 1
#define ROW_TEXELS 4096
#include "../../legacy/wrappers/prelude.glsl"
