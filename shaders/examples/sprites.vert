#version 450
#extension GL_GOOGLE_include_directive : require
// One instance for each visible sprite, farthest first: a quad that faces the camera.
#include "sprites.glsl"

layout(binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(binding = 1) readonly buffer Order { uint order[]; };
layout(push_constant) uniform Camera {
    mat4 to_clip;
    vec2 zoom;
};
layout(location = 0) out vec2 corner;
layout(location = 1) flat out vec4 tint;

void main() {
    const Sprite sprite = sprites[order[gl_InstanceIndex]];
    corner = 2 * vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) - 1;
    tint = unpackUnorm4x8(sprite.colour);
    const vec4 clip = to_clip * vec4(sprite.centre, 1);
    gl_Position = vec4(clip.xy + corner * SPRITE_RADIUS * zoom, 0, clip.w);
}
