// Adds to one level of the pyramid all that is above it. Each level is interpolated from the last,
// so a texel far up ends as a smooth bell. A level that is done holds floats; level 0 makes pixels.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

#include "nbody_light.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 2) writeonly buffer Pixels { uint pixels[]; };

const float EXPOSURE = 13;
const vec3 DUST_OPACITY = vec3(3.5, 5, 7), NIGHT = vec3(0.0022, 0.003, 0.0062);

vec4 from_above(uvec2 at) {
    if (level == LEVELS - 1) return vec4(0);
    const uint start = texel_index(level + 1, uvec2(0)), width = level_size(level + 1).x;
    const uvec2 near = at / 2, far = max(near + at % 2 * 2, 1) - 1;
    const uint near_row = start + near.y * width, far_row = start + far.y * width;
    return (9 * uintBitsToFloat(haze[near_row + near.x]) +
            3 * uintBitsToFloat(haze[near_row + far.x]) +
            3 * uintBitsToFloat(haze[far_row + near.x]) + uintBitsToFloat(haze[far_row + far.x])) /
           16;
}

void main() {
    const uvec2 at = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(at, level_size(level)))) return;
    const uint index = texel_index(level, at);
    const float texels_a_length = size.y / (viewing_distance() * float(1 << level));
    const vec4 own = vec4(level == 0 ? points[index] : haze[index]);
    const vec4 light =
        own * (EXPOSURE / ALL_LIGHT * texels_a_length * texels_a_length) + from_above(at);
    if (level > 0) {
        haze[index] = floatBitsToUint(light);
        return;
    }
    // Dust lies among the stars, so some light is always in front of it.
    const vec3 seen = light.rgb * mix(exp(-DUST_OPACITY * light.a), vec3(1), 0.3);
    // An astronomer's stretch: it keeps the hue, and shows faint tails beside bright cores.
    const float brightness = dot(seen, vec3(1.0 / 3)) + 1e-6;
    pixels[index] = pack_pixel(
        develop(NIGHT + seen * (pow(brightness + 0.02, 0.72) - pow(0.02, 0.72)) / brightness));
}
