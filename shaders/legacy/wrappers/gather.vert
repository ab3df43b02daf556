#version 330 core
// One triangle covers the viewport. A quad would shade the texels along its diagonal twice.

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(4.0 * corner - 1.0, 0.0, 1.0);
}
