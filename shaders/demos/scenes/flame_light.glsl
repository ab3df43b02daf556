// The light that the flame gives, for the kernels that draw it.
#include "flame_grid.glsl"
#include "flame_physics.glsl"

layout(binding = 1) readonly buffer Levels { int levels[]; };
layout(binding = 2) readonly buffer Cells { Gas cells[]; };

// The haze is a small picture of the whole view. Before it comes what each part of the flame gives.
const int SOURCES = 24;
const ivec2 HAZE = ivec2(80, 45);
const int FIRST_HAZE = SOURCES * SOURCES;
layout(binding = 3) buffer Glow { vec4 glow[]; };

layout(push_constant) uniform Push {
    vec2 size; // of the picture
    bool gathers, shows_blocks;
};

// From a share of the picture's width and height, counted from the top left.
vec2 world_point(vec2 share) {
    return vec2((share.x - 0.5) * size.x / size.y, 0.9 - share.y) * 0.98;
}

// Positions count finest cells from here on.
vec2 grid_position(vec2 point) { return (point + vec2(0.5, 0)) * SIZE; }

int level_at(vec2 position) { return levels[tile_of(clamp(ivec2(position), 0, SIZE - 1), 0)]; }

Gas nearest_gas(vec2 position) {
    const int level = level_at(position);
    return cells[cell_index(clamp(ivec2(position), 0, SIZE - 1) >> level, level)];
}

Gas gas_at(vec2 position) {
    const float width = 1 << level_at(position);
    const vec2 blend = fract(position / width - 0.5), first = position - blend * width;
    return mix(mix(nearest_gas(first), nearest_gas(first + vec2(width, 0)), blend.x),
               mix(nearest_gas(first + vec2(0, width)), nearest_gas(first + width), blend.x),
               blend.y);
}

// Soot glows as a black body does, by Wien's law, and brightest where the sheet is seen edge on.
// Without soot, the reacting sheet is blue.
vec3 emission(Gas gas) {
    const vec3 black_body =
        exp(vec3(3.4, 5, 8.5) * (1 - 1 / (0.28 + 0.8 * max(gas.temperature, 0))));
    const float sheet = sheet_rate(gas), rim = sheet / (sheet + 2.5);
    const float sootiness = 1 - exp(-1.5 * max(gas.soot, 0));
    const float core = 0.2 + 0.6 * exp(-5 * max(gas.fuel, 0));
    return vec3(13, 4.6, 0.8) * black_body * sootiness * (core + 0.9 * rim) +
           vec3(0.008, 0.035, 0.2) * sheet * rim * (1 - sootiness);
}
