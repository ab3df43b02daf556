#version 450
// One triangle that covers the window.
void main() {
    gl_Position = vec4(gl_VertexIndex & 1, gl_VertexIndex >> 1, 0, 0) * 4 + vec4(-1, -1, 0, 1);
}
