#version 450
layout(location = 0) in vec4 particle; // position and velocity
layout(location = 0) out vec3 glow;
layout(push_constant) uniform View { float aspect; };

const vec3 CORE = vec3(0.3, 0.2, 0.08), RIM = vec3(0.08, 0.14, 0.35);

void main() {
    glow = mix(CORE, RIM, length(particle.xy));
    gl_Position = vec4(particle.x / aspect, particle.y, 0, 1);
    gl_PointSize = 1;
}
