// Adds each star's light to the pyramid of nbody_light.glsl, and that of a fixed sky behind them.
// variant: f32 -Dreal4=vec4
// variant: f64 -Dreal4=dvec4
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

#include "nbody_light.glsl"

layout(local_size_x = 64) in;

struct Star {
    vec3 light;
    float reach;
};

layout(binding = 2) readonly buffer Bodies { real4 bodies[]; };
layout(binding = 3) readonly buffer Stars { Star stars[]; };

const float POINT_SHARE = 0.05, BLOOM_SHARE = 0.16, BLOOM_RADIUS = 0.06; // in picture heights
const float SKY_LIGHT = 1.1e-4;

float random(uint index, uint which) {
    uint bits = (4 * index + which) * 747796405u + 2891336453u;
    bits = ((bits >> ((bits >> 28) + 4)) ^ bits) * 277803737u;
    return float((bits >> 22 ^ bits) >> 8) / 16777216.0;
}

void splat(uint into, vec2 pixel, vec4 light) {
    const vec2 place = pixel / float(1 << into) - 0.5;
    for (int corner = 0; corner < 4; corner++) {
        const ivec2 at = ivec2(floor(place)) + ivec2(corner % 2, corner / 2);
        if (any(greaterThanEqual(uvec2(at), level_size(into)))) continue;
        const vec2 weights = 1 - abs(place - at);
        const uvec4 amounts = uvec4(light * (weights.x * weights.y * ALL_LIGHT) + 0.5);
        const uint index = texel_index(into, uvec2(at));
        for (uint channel = 0; channel < 4; channel++) {
            if (amounts[channel] == 0) continue;
            if (into == 0) atomicAdd(points[index][channel], amounts[channel]);
            if (into > 0) atomicAdd(haze[index][channel], amounts[channel]);
        }
    }
}

// Shared between the two levels nearest to the radius, so that zooming shows no steps.
void splat_haze(float radius, vec2 pixel, vec4 light) {
    const float height = clamp(log2(radius), 1, LEVELS - 1.001);
    splat(uint(height), pixel, light * (1 - fract(height)));
    splat(uint(height) + 1, pixel, light * fract(height));
}

// Mostly faint and rarely brilliant, with a mean near 1.
float sparkle(uint index) { return 0.3 * pow(random(index, 0) + 0.0004, -0.78); }

bool is_seen(vec3 seen) {
    return seen.z > 0.05 && all(lessThan(abs(seen.xy - 0.5 * size), vec2(size)));
}

void draw_body(uint index) {
    const Star star = stars[index];
    const vec3 seen = camera_project(camera, vec3(bodies[index].xyz), size);
    if (star.reach == 0 || !is_seen(seen)) return;
    const float nearness = min(viewing_distance() / seen.z, 1.6);
    const float radius = abs(star.reach) * FOCAL_LENGTH * size.y / seen.z;
    const vec4 light =
        nearness * nearness * (star.reach < 0 ? vec4(0, 0, 0, star.light.r) : vec4(star.light, 0));
    splat_haze(radius, seen.xy, 0.55 * light);
    splat_haze(2.3 * radius, seen.xy, 0.45 * light);
    if (star.reach < 0) return;
    splat_haze(BLOOM_RADIUS * size.y, seen.xy, BLOOM_SHARE * light);
    splat(0, seen.xy, POINT_SHARE * log2(count) / 6 * sparkle(index) * light);
}

void draw_sky(uint index) {
    const float height = 2 * random(index, 1) - 1, angle = 6.2831853 * random(index, 2) - 3.1415927;
    const vec2 around = sqrt(1 - height * height) * vec2(cos(angle), sin(angle));
    const vec3 seen =
        camera_project(camera, camera_eye(camera) + vec3(around.x, height, around.y), size);
    if (!is_seen(seen)) return;
    // The exposure rises as the eye comes nearer, but the sky stays as it is.
    const vec3 colour = mix(vec3(1, 0.7, 0.45), vec3(0.55, 0.7, 1), random(index, 3));
    const vec4 light =
        vec4(colour, 0) * min(SKY_LIGHT * sparkle(index) * pow(viewing_distance() / 32, 2), 0.1);
    splat(0, seen.xy, light);
    splat_haze(size.y / 250.0, seen.xy, 0.6 * light);
}

void main() {
    const uint index = gl_GlobalInvocationID.x;
    if (index < count)
        draw_body(index);
    else if (index < count + SKY_STARS)
        draw_sky(index - count);
}
