// Fused multiply-adds on eight independent numbers, UNROLL steps to a turn of the loop.
// variant: f16 -DBITS=16
// variant: f32 -DBITS=32
// variant: f64 -DBITS=64
#version 450
#extension GL_GOOGLE_include_directive : require
#if BITS == 16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Vector f16vec4
#elif BITS == 32
#define Vector vec4
#else
#define Vector dvec4
#endif
#include "lab.glsl"

layout(constant_id = 1) const uint UNROLL = 1;

layout(push_constant) uniform Job {
    uint steps;
    float factor, term;
};
layout(binding = 0) writeonly buffer Results { uint results[]; };

void main() {
    vec4 start = wpl_thread_index() % 256 + vec4(0, 1, 2, 3);
    precise Vector x = Vector(start), y = Vector(start + 4);
    // Counting by `term`, which is 1, keeps the compiler from unrolling the loop any further.
    [[dont_unroll]] for (float done = 0; done < steps; done += UNROLL * term) {
        [[unroll]] for (uint step = 0; step < UNROLL; step++) {
            x = fma(x, Vector(factor), Vector(term));
            y = fma(y, Vector(factor), Vector(term));
        }
    }
    results[wpl_thread_index()] = uint(dot(vec4(x) + vec4(y), vec4(1)));
}
