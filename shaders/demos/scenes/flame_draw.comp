// Draws the flame, its smoke, the burner and, if asked, the blocks.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "flame_light.glsl"
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 4) writeonly buffer Pixels { uint pixels[]; };

const vec3 NIGHT = vec3(0.004, 0.006, 0.013);
const vec3 LEVEL_COLOURS[] = {vec3(0.55, 0.95, 1), vec3(0.25, 0.7, 0.95), vec3(0.25, 0.45, 0.85),
                              vec3(0.25, 0.3, 0.55)};

vec3 haze_at(vec2 share) {
    const vec2 place = share * (HAZE - 1), blend = fract(place);
    const int at = FIRST_HAZE + int(place.y) * HAZE.x + int(place.x);
    return mix(mix(glow[at], glow[at + 1], blend.x),
               mix(glow[at + HAZE.x], glow[at + HAZE.x + 1], blend.x), blend.y)
        .rgb;
}

// A brass tube with a collar, lit from above.
vec4 burner(vec2 point, float pixel, vec3 haze) {
    const float collar = smoothstep(-0.03 - pixel, -0.03, point.y);
    const float radius = NOZZLE * mix(1.02, 1.22, collar), across = point.x / radius;
    const float cover =
        smoothstep(0, pixel, radius - abs(point.x)) * smoothstep(0, pixel, -point.y);
    const float facing = sqrt(max(1 - across * across, 0));
    const float shine = 0.2 * facing + exp(-40 * (across + 0.4) * (across + 0.4));
    const vec3 light =
        (0.16 + 0.05 * haze) * shine * exp(9 * min(point.y, 0)) * mix(0.55, 1.0, collar);
    return vec4(light * vec3(1, 0.7, 0.36), cover);
}

// Blocks too small to outline are tinted instead.
vec3 outline_blocks(vec3 colour, vec2 position, float pixel) {
    const int level = level_at(position);
    const float side = BLOCK << level;
    const vec2 inside = mod(position, side) / (pixel * SIZE);
    const float line = 1 - smoothstep(0.5, 1.3, min(inside.x, inside.y));
    const float strength = mix(0.3, 0.5 * line, smoothstep(2, 5, side / (pixel * SIZE)));
    return mix(colour, LEVEL_COLOURS[level], strength);
}

void main() {
    const uvec2 self = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(self, uvec2(size)))) return;
    const vec2 share = (self + 0.5) / size, point = world_point(share),
               position = grid_position(point);
    const float pixel = 1 / size.y;
    const bool simulated = abs(point.x) < 0.5 && point.y >= 0;

    const vec3 haze = haze_at(share);
    vec3 light = NIGHT + 0.008 * haze;
    if (simulated) {
        const Gas gas = gas_at(position);
        light += emission(gas) + max(gas.products, 0) * (0.006 * haze + 1.2 * NIGHT);
    }
    const vec4 tube = burner(point, pixel, haze);
    vec3 colour = develop(mix(light, tube.rgb, tube.a));
    if (simulated && shows_blocks) colour = outline_blocks(colour, position, pixel);

    const float dither = fract(dot(vec2(self), vec2(0.7548777, 0.5698403))) - 0.5;
    pixels[self.y * uint(size.x) + self.x] = pack_pixel(colour + dither / 255);
}
