// Draws a frame as it came, left of a divider, and as it leaves, right of it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "scene.glsl"

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) readonly buffer Before { uint before[]; };
layout(binding = 1) readonly buffer After { uint after[]; };
layout(binding = 2) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform View {
    ivec4 layouts[6]; // width, height and offset of three planes of each frame
    ivec2 size, corner;
    int divider;
    bool is_rgb, is_grey;
};

const vec3 BACKDROP = vec3(0.04);

float plane_at(bool enhanced, int plane, vec2 along) {
    const ivec4 shape = layouts[(enhanced ? 3 : 0) + plane];
    const ivec2 place = ivec2(along * shape.xy);
    const uint index = shape.z + place.y * shape.x + place.x;
    return (enhanced ? after[index / 4] : before[index / 4]) >> index % 4 * 8 & 0xffu;
}

// Video is taken for limited-range BT.601, as players take a stream with no tags.
vec3 colour_at(bool enhanced, vec2 along) {
    const float first = plane_at(enhanced, 0, along);
    if (is_grey) return vec3(first / 255);
    const vec3 planes = vec3(first, plane_at(enhanced, 1, along), plane_at(enhanced, 2, along));
    if (is_rgb) return planes / 255;
    const vec3 yuv = (planes - vec3(16, 128, 128)) / vec3(219, 224, 224);
    return mat3(1, 1, 1, 0, -0.344, 1.772, 1.402, -0.714, 0) * yuv;
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(pixel, size))) return;
    const vec2 along = (pixel - corner + 0.5) / layouts[3].xy;
    vec3 colour = BACKDROP;
    if (along == clamp(along, 0, 1)) colour = colour_at(pixel.x >= divider, along);

    const vec2 from_handle = (pixel + 0.5 - vec2(divider, 0.5 * size.y)) * 360 / size.y;
    const float ring = abs(length(from_handle) - 9);
    const float line = length(from_handle) > 9 ? min(abs(from_handle.x), ring) : ring;
    colour = mix(colour, vec3(1), 0.9 * (1 - smoothstep(0.3, 1.1, line)));
    pixels[pixel.y * size.x + pixel.x] = pack_pixel(colour);
}
