// One step of the discrete element method (Cundall and Strack, 1979): each contact is a spring
// and a damper along its normal, with a little drag across it.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) readonly buffer Sorted { vec4 sorted[]; };
layout(binding = 2) readonly buffer CellStarts { uint cell_starts[]; };
layout(binding = 3) writeonly buffer Spheres { vec4 spheres[]; };

// As stiff as twelve contacts allow, and too slow to pass through a neighbour.
const float STIFFNESS = 0.22, DAMPING = 0.06, DRAG = 0.002, TOP_SPEED = 0.45;

// `normal` points at this sphere, and `approach` is the other body's velocity relative to it.
vec3 push(vec3 normal, float overlap, vec3 approach) {
    if (overlap <= 0) return vec3(0);
    return (STIFFNESS * overlap + DAMPING * dot(approach, normal)) * normal + DRAG * approach;
}

vec3 direction(vec3 offset) { return offset * inversesqrt(max(dot(offset, offset), 1e-12)); }

// The sum of the pushes, and their number. A row of three cells is one stretch of `sorted`.
vec4 contacts(uint self, vec3 centre, vec3 velocity) {
    const ivec3 low = max(cell_of(centre) - 1, 0), high = min(cell_of(centre) + 1, grid - 1);
    vec4 sum = vec4(0);
    for (int y = low.y; y <= high.y; y++)
        for (int z = low.z; z <= high.z; z++) {
            const uint end = cell_starts[cell_index(ivec3(high.x, y, z)) + 1];
            for (uint other = cell_starts[cell_index(ivec3(low.x, y, z))]; other < end; other++) {
                const vec3 offset = centre - sorted[other].xyz;
                if (dot(offset, offset) >= 4 * RADIUS * RADIUS || other == self) continue;
                const vec3 approach = sorted[count + other].xyz - velocity;
                sum += vec4(push(direction(offset), 2 * RADIUS - length(offset), approach), 1);
            }
        }
    return sum;
}

vec3 surroundings(vec3 centre, vec3 velocity) {
    const vec3 outward = vec3(centre.x, 0, centre.z), from_stirrer = centre - stirrer.xyz;
    return vec3(0, -gravity, 0) + push(vec3(0, 1, 0), RADIUS - centre.y, -velocity) +
           push(-direction(outward), length(outward) + RADIUS - basin_radius, -velocity) +
           push(direction(from_stirrer), stirrer.w + RADIUS - length(from_stirrer),
                stirrer_velocity - velocity);
}

// A spring cannot stop the fastest spheres in time.
vec3 confined(vec3 centre) {
    const float room = basin_radius - RADIUS / 2;
    centre.xz *= room / max(length(centre.xz), room);
    return vec3(centre.x, max(centre.y, RADIUS / 2), centre.z);
}

void main() {
    const uint i = wpl_thread_index();
    if (i >= count) return;
    const vec4 place = sorted[i];
    vec3 velocity = sorted[count + i].xyz;
    const vec4 touches = contacts(i, place.xyz, velocity);
    velocity += touches.xyz + surroundings(place.xyz, velocity);
    velocity *= TOP_SPEED / max(length(velocity), TOP_SPEED);
    spheres[i] = vec4(confined(place.xyz + velocity), place.w);
    spheres[count + i] = vec4(velocity, touches.w);
}
