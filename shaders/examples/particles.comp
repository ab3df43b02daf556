#version 450
#extension GL_GOOGLE_include_directive : require
// Stars around a centre whose pull gives every circular orbit the same speed, as in a galaxy.
#include "hash.glsl"

layout(local_size_x = 128) in;

struct Particle {
    vec2 position, velocity;
};
layout(binding = 0) buffer Particles { Particle particles[]; };
layout(push_constant) uniform Parameters {
    float dt;
    bool restart;
};

const float SPEED = 0.2, INNER_RADIUS = 0.05, OUTER_RADIUS = 0.95, BAR_WIDTH = 0.6;
const int SUBSTEPS = 16;

Particle on_the_bar(uint index) {
    uint seed = index;
    const float radius = mix(INNER_RADIUS, OUTER_RADIUS, next_random(seed));
    const float spread = next_random(seed) - next_random(seed);
    const float angle = TAU / 2 * float(index % 2) + BAR_WIDTH * spread * abs(spread);
    const vec2 outward = vec2(cos(angle), sin(angle));
    return Particle(radius * outward, SPEED * vec2(-outward.y, outward.x));
}

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i >= particles.length()) return;
    Particle p = particles[i];
    if (restart) p = on_the_bar(i);
    const float h = dt / SUBSTEPS;
    for (int substep = 0; substep < SUBSTEPS; substep++) { // leapfrog
        p.position += h / 2 * p.velocity;
        p.velocity -= h * SPEED * SPEED * p.position / dot(p.position, p.position);
        p.position += h / 2 * p.velocity;
    }
    particles[i] = p;
}
