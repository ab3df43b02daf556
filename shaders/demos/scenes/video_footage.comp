// Footage for when there is no input: a lake at dusk, as a small and noisy sensor sees it.
// It makes planes of red, green and blue bytes, a word of each for an invocation.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Frame { uint frame[]; };
layout(push_constant) uniform Shot {
    ivec2 size; // the width is a multiple of 4
    uint plane_words, frame_index;
    float time, noise;
};

const vec2 SUN = vec2(0.3, 0.235);
const float SHORE = 0.36; // above the bottom, in picture heights
const int RIDGES = 4;

// Jarzynski and Olano, "Hash Functions for GPU Rendering", 2020.
vec3 random3(uvec3 v) {
    v = v * 1664525u + 1013904223u;
    for (int pass = 0; pass < 2; pass++) {
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        if (pass == 0) v ^= v >> 16;
    }
    return vec3(v >> 8) / 16777216;
}

float chance(float place, int seed) { return random3(uvec3(int(floor(place)), seed, 0)).x; }
float wander(float x, int seed) { return mix(chance(x, seed), chance(x + 1, seed), fract(x)); }

float ridge_height(float x, int ridge) {
    float height = 0, weight = 0.5, along = x * (2.6 + ridge);
    for (int octave = 0; octave < 4; octave++, weight *= 0.42, along *= 2.3)
        height += weight * wander(along + 3.7, 8 * ridge + octave + 5);
    if (ridge < RIDGES - 1) return (0.3 - 0.075 * ridge) * (0.15 + height);
    const float pine = (1 - abs(2 * fract(x * 48) - 1)) * (0.3 + chance(x * 48, 99));
    return 0.075 * height + 0.036 * pine * smoothstep(0.3, 0.5, height);
}

vec3 sky(vec2 at, float pixel) {
    const float from_sun = distance(at, SUN);
    vec3 light = mix(vec3(1.3, 0.42, 0.13), vec3(0.3, 0.09, 0.2), smoothstep(0.05, 0.4, at.y));
    light = mix(light, vec3(0.025, 0.04, 0.13), smoothstep(0.25, 0.68, at.y));
    const float streaks = sin(at.y * 52 + 2.2 * sin(at.x * 3.1 + 0.05 * time) + at.x * 4) *
                          sin(at.y * 17 - at.x * 2.3 + 1);
    light += vec3(0.5, 0.15, 0.09) * smoothstep(0.35, 1, streaks) *
             exp(-22 * (at.y - 0.33) * (at.y - 0.33));
    light += vec3(1.6, 0.7, 0.22) * exp(-9 * from_sun);
    const float disc = smoothstep(-3 * pixel, 3 * pixel, 0.05 - from_sun);
    return mix(light, vec3(6, 3.4, 1.3), disc * disc);
}

// `at` is from the middle of the shore, with y up.
vec3 land(vec2 at, float pixel) {
    vec3 light = sky(at, pixel);
    for (int ridge = 0; ridge < RIDGES; ridge++) {
        const float depth = ridge_height(at.x + 0.006 * time * (1 + ridge * ridge), ridge) - at.y;
        const float haze = pow(0.4, ridge + 1) * (1 + 0.9 * smoothstep(0, 0.14, depth));
        const vec3 glow =
            mix(vec3(0.42, 0.2, 0.42), vec3(1.5, 0.42, 0.2), exp(-3 * abs(at.x - SUN.x)));
        const vec3 rock = vec3(0.004, 0.005, 0.013) + (ridge < RIDGES - 1 ? haze * glow : vec3(0));
        light = mix(light, rock, smoothstep(-pixel, pixel, depth));
    }
    return light;
}

vec3 view(vec2 pixel) {
    const vec2 at = vec2(pixel.x - 0.5 * size.x, size.y - pixel.y) / size.y - vec2(0, SHORE);
    const float depth = max(-at.y, 0), distance_out = 1 / (depth + 0.09);
    const float ripple =
        sin(22 * distance_out + 1.5 * time + 1.6 * sin(at.x * distance_out * 2.1 - 0.6 * time));
    const vec2 seen = vec2(at.x + 0.05 * depth * ripple, abs(at.y) + 0.04 * depth * ripple);
    const vec3 tint = at.y > 0 ? vec3(1) : vec3(0.5, 0.52, 0.62) * (1 - 1.3 * depth);
    return develop(tint * land(seen, 0.7 / size.y));
}

void main() {
    const ivec2 first = ivec2(gl_GlobalInvocationID) * ivec2(4, 1);
    if (any(greaterThanEqual(first, size))) return;
    mat4x3 colours;
    for (int k = 0; k < 4; k++) {
        const uvec3 seed = uvec3(first.x + k, first.y, 2 * frame_index);
        const vec3 grain = (random3(seed) - random3(seed + uvec3(0, 0, 1))) * sqrt(6.0);
        colours[k] = view(first + vec2(k + 0.5, 0.5)) + grain * noise / 255;
    }
    for (int plane = 0; plane < 3; plane++)
        frame[plane * plane_words + (first.y * size.x + first.x) / 4] =
            packUnorm4x8(transpose(colours)[plane]);
}
