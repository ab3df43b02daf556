// The old model's only scatter: a vertex shader chooses the texel that its point lands on.

uniform ivec4 lgl_region;
flat out vec4 lgl_value;

void main() {
    vec2 centre = vec2(scatter(gl_VertexID, lgl_value) - lgl_region.xy) + 0.5;
    gl_Position = vec4(2.0 * centre / vec2(lgl_region.zw) - 1.0, 0.0, 1.0);
}
