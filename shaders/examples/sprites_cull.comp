#version 450
#extension GL_GOOGLE_include_directive : require
// Finds each sprite's depth, and whether any of it is on the screen.
#include "sprites.glsl"

layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Sprites { Sprite sprites[]; };
layout(binding = 1) writeonly buffer Visible { uint visible[]; };
layout(binding = 2) writeonly buffer Depths { float depths[]; };
layout(push_constant) uniform Camera {
    mat4 to_clip;
    vec2 zoom;
};

void main() {
    const uint i = gl_GlobalInvocationID.x;
    if (i >= sprites.length()) return;
    const vec4 clip = to_clip * vec4(sprites[i].centre, 1);
    const bool on_screen = all(lessThan(abs(clip.xy), clip.w + SPRITE_RADIUS * zoom));
    visible[i] = uint(on_screen && clip.w > NEAREST_DEPTH);
    depths[i] = clip.w;
}
