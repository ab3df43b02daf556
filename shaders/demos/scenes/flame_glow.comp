// The haze around the flame, in two launches: sums the light of each part, then spreads it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_light.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const int SAMPLES = 8; // along each side of a part

vec2 source_point(vec2 place) { return place / SOURCES * vec2(0.6, 1) - vec2(0.3, 0); }

vec3 gather(ivec2 source) {
    vec3 light = vec3(0);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        const vec2 place = source + (vec2(i % SAMPLES, i / SAMPLES) + 0.5) / SAMPLES;
        light += emission(nearest_gas(grid_position(source_point(place))));
    }
    return light / (SAMPLES * SAMPLES);
}

vec3 spread(vec2 point) {
    vec3 light = vec3(0);
    for (int i = 0; i < SOURCES * SOURCES; i++) {
        const vec2 away = point - source_point(vec2(i % SOURCES, i / SOURCES) + 0.5);
        light += glow[i].rgb / (0.003 + dot(away, away));
    }
    return light / (SOURCES * SOURCES);
}

void main() {
    const ivec2 self = ivec2(gl_GlobalInvocationID.xy);
    if (gathers) {
        glow[self.y * SOURCES + self.x] = vec4(gather(self), 0);
    } else if (self.y < HAZE.y) {
        glow[FIRST_HAZE + self.y * HAZE.x + self.x] =
            vec4(spread(world_point(vec2(self) / (HAZE - 1))), 0);
    }
}
