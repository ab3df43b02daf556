#version 450
#extension GL_GOOGLE_include_directive : require
// Scatters the sprites over balls: one in the middle, coloured by direction, and a ring of others.
#include "hash.glsl"
#include "sprites.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) writeonly buffer Sprites { Sprite sprites[]; };

const uint RING_BALLS = 12, SHARES = 16;
const float RING_RADIUS = 6, OPACITY = 0.25;

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i >= sprites.length()) return;
    uint seed = i;
    const float height = 2 * next_random(seed) - 1, around = TAU * next_random(seed);
    const vec3 direction = vec3(sqrt(1 - height * height) * vec2(cos(around), sin(around)), height);
    const float fluff = next_random(seed);

    vec3 centre = direction * (1 + 0.6 * pow(fluff, 24));
    vec3 colour = 0.5 + 0.5 * direction;
    if (i % SHARES < RING_BALLS) {
        const float place = TAU * (float(i % SHARES) + 0.5) / RING_BALLS;
        centre += RING_RADIUS * vec3(cos(place), 0, sin(place));
        colour = (0.6 + 0.4 * cos(place + vec3(0, 2, 4))) * (0.65 + 0.35 * direction.y);
    }
    sprites[i] = Sprite(centre, packUnorm4x8(vec4(colour, OPACITY)));
}
