#version 450
layout(local_size_x = 1) in;

struct Particle {
    vec3 position;
    float pad0;
    vec3 velocity;
    int id;
    bool alive;
};

layout(std140, binding = 1) buffer Particles { Particle particles[]; };
layout(binding = 0) uniform Parameters {
    float dt;
    vec3 wind;
}
ubo;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (particles[i].alive) particles[i].position += ubo.dt * (particles[i].velocity + ubo.wind);
    particles[i].alive = particles[i].id != 3;
}
