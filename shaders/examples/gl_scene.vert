#version 330 core
// OpenGL's own scene: a wheel of spinning triangles, one for each instance.
uniform float time, aspect;
uniform int count;
flat out vec3 tint;

const float TAU = 6.2831853, WHEEL_RADIUS = 0.62, TRIANGLE_RADIUS = 0.25;

vec2 towards(float angle) { return vec2(cos(angle), sin(angle)); }

void main() {
    float place = TAU * float(gl_InstanceID) / float(count);
    float corner = TAU * float(gl_VertexID) / 3.0;
    vec2 position = WHEEL_RADIUS * towards(place + 0.3 * time) +
                    TRIANGLE_RADIUS * towards(corner + place - time);
    tint = 0.6 + 0.4 * cos(place + vec3(0, 2, 4));
    gl_Position = vec4(position.x / aspect, position.y, 0, 1);
}
