#version 330 core

flat in vec4 lgl_value;
layout(location = 0) out vec4 result;

void main() { result = lgl_value; }
