#version 450
layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 colour;

void main() { colour = vec4(tint.rgb, 1) * tint.a * max(1 - dot(corner, corner), 0); }
