// Draws the spheres from a camera or the lamp. A first launch leaves the least distance at each
// sample, and a second the sphere that is at that distance, which needs no 64-bit atomics.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "particles_view.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) buffer Samples { uvec2 samples[]; }; // a distance's bits, and a sphere

layout(push_constant) uniform View {
    Camera camera;
    vec2 size;
    bool identifies;
};

const float WIDEST = 100; // in samples from the centre: what is nearer is not drawn

void main() {
    const uint i = wpl_thread_index();
    if (i >= count) return;
    const vec4 ball = vec4(spheres[i].xyz, RADIUS);
    const vec3 seen = camera_project(camera, ball.xyz, size);
    // Away from the middle of the picture, perspective stretches the outline.
    const float reach = 1.05 * RADIUS * FOCAL_LENGTH * size.y *
                        distance(ball.xyz, camera_eye(camera)) / (seen.z * seen.z);
    if (seen.z < 2 * RADIUS || reach > WIDEST) return;

    const ivec2 low = ivec2(clamp(round(seen.xy - reach), vec2(0), size));
    const ivec2 high = ivec2(clamp(round(seen.xy + reach), vec2(0), size));
    for (int y = low.y; y < high.y; y++)
        for (int x = low.x; x < high.x; x++) {
            const uint at = y * int(size.x) + x, nearest = samples[at].x;
            if (nearest < floatBitsToUint(seen.z - RADIUS)) continue;
            const vec3 ray = camera_ray(camera, vec2(x, y) + 0.5, size);
            const float away = hit_ball(ball, camera_eye(camera), ray);
            if (away < 0 || floatBitsToUint(away) > nearest) continue;
            if (identifies)
                atomicMin(samples[at].y, i);
            else
                atomicMin(samples[at].x, floatBitsToUint(away));
        }
}
