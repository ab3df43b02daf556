#version 450
layout(local_size_x = 1) in;
layout(binding = 0) uniform sampler3D volume;
layout(binding = 1) buffer Sample { vec4 value; };
layout(push_constant) uniform Push { vec3 at; };

void main() { value = textureLod(volume, at, 0); }
