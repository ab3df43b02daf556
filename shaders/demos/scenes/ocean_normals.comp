#version 450
// From the transformed fields to slopes and foam. Foam forms where the sideways shifts squeeze the
// surface, and then fades.
#extension GL_GOOGLE_include_directive : require
#include "ocean_surface.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 0) restrict readonly buffer Fields { vec2 fields[]; };
layout(binding = 1) restrict buffer Shapes { uvec2 shapes[]; };
layout(binding = 2) restrict writeonly buffer Shades { uvec2 shades[]; };
layout(push_constant) uniform Step { float side, seconds; };

const float FOAM_LIFE = 1.6, BREAKING = 0.3; // in seconds; as a share of the surface's area
const float BREAKER_SIZE = 0.8;              // in metres: finer ripples make no foam

vec3 shift_at(ivec2 at) {
    const int index = sample_index(at, 0);
    const vec2 sideways = fields[SIZE * SIZE + index];
    return vec3(sideways.x, fields[index].x, sideways.y);
}

// The surface's tangents along x and z, by differences over `reach` samples each way.
mat2x3 tangents(ivec2 at, int reach) {
    const ivec2 x = ivec2(reach, 0), z = ivec2(0, reach);
    const float scale = SIZE / (2 * reach * side);
    return mat2x3(vec3(1, 0, 0) + scale * (shift_at(at + x) - shift_at(at - x)),
                  vec3(0, 0, 1) + scale * (shift_at(at + z) - shift_at(at - z)));
}

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    const mat2x3 fine = tangents(at, 1);
    const mat2x3 broad = tangents(at, max(int(BREAKER_SIZE * SIZE / side + 0.5), 1));
    const vec3 normal = cross(fine[1], fine[0]);
    const vec2 slope = -normal.xz / max(normal.y, 0.6);
    const float squeeze = 1 - cross(broad[1], broad[0]).y;

    const int index = sample_index(at, 0);
    const float foam = max(unpack_sample(shapes[index]).w * exp(-seconds / FOAM_LIFE),
                           smoothstep(BREAKING, BREAKING + 0.25, squeeze));
    shapes[index] = pack_sample(vec4(shift_at(at), foam));
    shades[index] = pack_sample(vec4(slope, dot(slope, slope), squeeze));
}
