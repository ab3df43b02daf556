// Calls each function of the workgroup library, back to back, with an operator whose order matters.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x_id = 0, local_size_y_id = 1) in;

// The subgroups to emulate are given at run time, so that one pipeline serves for all.
layout(push_constant) uniform Seating { uint subgroup_size, seat_step, seat_shift, seat_count; };
#ifdef EMULATED
#define WPL_EMULATED_SUBGROUP_SIZE subgroup_size
#define WPL_EMULATED_SEAT(index) (((index)*seat_step + seat_shift) % seat_count)
#endif

// Composes maps x -> m x + c.
#define WPL_PREFIX affine
#define WPL_TYPE uvec2
#define WPL_COMBINE(f, g) uvec2((f).x *(g).x, (f).y *(g).x + (g).y)
#define WPL_IDENTITY uvec2(1, 0)
#include "warpline/workgroup.glsl"

struct Result {
    uvec2 reduced, inclusive, exclusive, total, broadcast;
};
layout(binding = 0) readonly buffer Values { uvec2 values[]; };
layout(binding = 1) writeonly buffer Results { Result results[]; };

void main() {
    const uint index = gl_WorkGroupID.x * wpl_group_size + gl_LocalInvocationIndex;
    const uvec2 value = values[index];
    Result result;
    result.inclusive = affine_inclusive_scan(value);
    result.broadcast = affine_broadcast(value, wpl_group_size / 2);
    result.exclusive = affine_exclusive_scan(value.yx | 1u, result.total);
    result.reduced = affine_reduce(value);
    results[index] = result;
}
