#version 450
// Every kind of parameter that `warpline run` fills. It is reflected and never launched.
struct Body {
    vec3 at;
    float mass;
    ivec2 cells[2];
};
layout(constant_id = 0) const int N = 3;
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer Y {
    uint count;
    Body bodies[];
}
y;
layout(binding = 2) buffer Z { vec3 z[][3]; };
layout(binding = 3) uniform U {
    layout(row_major) mat2x3 m;
    Body b[2];
    bool on;
    double d;
}
u;
layout(binding = 4, rgba8) uniform image2D i;
layout(binding = 5) uniform sampler3D t;
layout(push_constant) uniform P { uvec2 p; };

void main() {
    x[p.x] = y.bodies[0].mass + z[0][0].x + u.m[0].x + imageLoad(i, ivec2(0)).x +
             textureLod(t, vec3(0), 0).x;
}
