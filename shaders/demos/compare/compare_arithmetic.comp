#version 450
#extension GL_GOOGLE_include_directive : require
// arithmetic.glsl, compiled ahead so that the ceiling needs no run-time compiler.

#define INPUTS 0
#include "gather.glsl"

#include "arithmetic.glsl"

void wpl_bind() {
    factor = intBitsToFloat(wpl_values[0].x);
    term = intBitsToFloat(wpl_values[1].x);
}
