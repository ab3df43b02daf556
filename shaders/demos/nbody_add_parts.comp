// Adds up the accelerations that nbody_forces.comp found for each part of the sources.
// variant: f32 -Dreal4=vec4
// variant: f64 -Dreal4=dvec4
#version 450

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Parts { real4 parts[]; };
layout(binding = 1) writeonly buffer Accelerations { real4 accelerations[]; };

layout(push_constant) uniform Push { uint first_acceleration, target_count, part_count; };

void main() {
    const uint target = gl_GlobalInvocationID.x;
    if (target >= target_count) return;
    real4 sum = real4(0);
    for (uint part = 0; part < part_count; part++) sum += parts[part * target_count + target];
    accelerations[first_acceleration + target] = sum;
}
