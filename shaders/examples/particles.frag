#version 450
layout(location = 0) in vec3 glow;
layout(location = 0) out vec4 colour;

// With no alpha, light adds up.
void main() { colour = vec4(glow, 0); }
