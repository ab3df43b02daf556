#version 450
// Heat glows like metal and cold like ice, in relief, with isotherms.
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Pixels { uint pixels[]; };
layout(binding = 1) readonly buffer Grid { float grid[]; };
layout(push_constant) uniform View {
    ivec2 size, picture;
    vec2 corner; // the first pixel's place in the grid
    float cells_per_pixel;
};

const float FAINT = 0.03; // the scale is linear below this temperature, and logarithmic above
const float ISOTHERMS = 3.5, RELIEF = 0.022;

float cell_at(ivec2 at) {
    at = clamp(at, ivec2(0), size - 1);
    return grid[at.y * size.x + at.x];
}

float level_at(vec2 pixel) {
    const vec2 place = corner + pixel * cells_per_pixel, part = fract(place);
    const ivec2 at = ivec2(floor(place));
    const vec2 rows = mix(vec2(cell_at(at), cell_at(at + ivec2(0, 1))),
                          vec2(cell_at(at + ivec2(1, 0)), cell_at(at + 1)), part.x);
    return asinh(mix(rows.x, rows.y, part.y) / FAINT);
}

// Each channel lights up in turn.
vec3 glow(float level) {
    const float t = abs(level) / 4.6;
    if (level > 0)
        return vec3(3, 0.75, 0.2) * pow(vec3(t), vec3(2.4, 5, 9)) +
               vec3(0.05, 0, 0.16) * t * exp(-2 * t);
    return vec3(0.22, 0.8, 1.9) * pow(vec3(t), vec3(8, 3.6, 2.1));
}

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, picture))) return;
    const vec2 pixel = vec2(at), reach = vec2(max(1 / cells_per_pixel, 1), 0);
    const float level = level_at(pixel);
    const vec2 rise = vec2(level_at(pixel + reach) - level_at(pixel - reach),
                           level_at(pixel + reach.yx) - level_at(pixel - reach.yx)) /
                      (2 * reach.x);

    const vec3 normal = normalize(vec3(-rise * sign(level) * RELIEF * picture.y, 1));
    const float lit = 0.55 + 0.6 * max(dot(normal, normalize(vec3(-1, -1.3, 1.4))), 0);
    const float pixels_off =
        abs(fract(level * ISOTHERMS) - 0.5) / max(ISOTHERMS * length(rise), 1e-6);
    const float line = (1 - smoothstep(0.2, 1.1, pixels_off)) *
                       (1 - smoothstep(0.15, 0.4, ISOTHERMS * length(rise)));
    const vec3 light = vec3(0.006, 0.007, 0.013) + glow(level) * lit +
                       line * 0.25 * glow(level + 0.9 * sign(level));
    pixels[at.y * picture.x + at.x] = pack_pixel(develop(light));
}
