#version 450
// One coarser level of the surface, for water that is far away.
#extension GL_GOOGLE_include_directive : require
#include "ocean_surface.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) restrict buffer Shapes { uvec2 shapes[]; };
layout(binding = 1) restrict buffer Shades { uvec2 shades[]; };
layout(push_constant) uniform Level { int level; };

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, ivec2(SIZE >> level)))) return;
    vec4 shape = vec4(0), shade = vec4(0);
    for (int i = 0; i < 4; i++) {
        const int index = sample_index(2 * at + ivec2(i & 1, i >> 1), level - 1);
        shape += unpack_sample(shapes[index]);
        shade += unpack_sample(shades[index]);
    }
    shapes[sample_index(at, level)] = pack_sample(shape / 4);
    shades[sample_index(at, level)] = pack_sample(shade / 4);
}
