#version 450
// Escape times as a gilded relief: a palette that cycles, lit by the slope between neighbours.
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer Times { float escape_times[]; };
layout(binding = 1) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform View {
    ivec2 size; // in pixels, each of which has samples x samples times
    int samples, iterations;
};

const vec3 PALETTE[] = {vec3(0.002, 0.006, 0.05), vec3(0.015, 0.16, 0.55), vec3(0.9, 1.25, 1.4),
                        vec3(1.7, 0.62, 0.04), vec3(0.16, 0.012, 0.02)};
const vec3 INSIDE = vec3(0.001, 0.001, 0.004), OUTLINE = vec3(0.2, 1.2, 0.6);
const vec2 TOWARDS_LIGHT = vec2(-0.6, -0.8);
const float CYCLES_PER_ROOT = 0.105, RELIEF = 0.25;

float time_at(ivec2 place) {
    place = min(place, size * samples - 1);
    return escape_times[place.y * size.x * samples + place.x];
}

vec3 paint(float time) {
    const float along = fract(CYCLES_PER_ROOT * (sqrt(time) - 1.7)) * PALETTE.length();
    const int first = int(along) % PALETTE.length();
    return mix(PALETTE[first], PALETTE[(first + 1) % PALETTE.length()],
               smoothstep(0, 1, fract(along)));
}

vec3 light_at(ivec2 place) {
    const float marked = time_at(place), time = abs(marked);
    const vec2 slope = abs(vec2(time_at(place + ivec2(1, 0)), time_at(place + ivec2(0, 1)))) - time;
    const vec2 tilt = slope * samples * size.y * RELIEF / time;
    const float lit = 1 - 0.65 * dot(tilt, TOWARDS_LIGHT) * inversesqrt(dot(tilt, tilt) + 1);
    const vec3 light = time >= iterations ? INSIDE : paint(time) * lit;
    return marked < 0 ? mix(light, OUTLINE, 0.4) : light;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec3 colour = vec3(0);
    for (int i = 0; i < samples * samples; i++)
        colour += develop(light_at(pixel * samples + ivec2(i % samples, i / samples)));
    pixels[pixel.y * size.x + pixel.x] = pack_pixel(colour / (samples * samples));
}
