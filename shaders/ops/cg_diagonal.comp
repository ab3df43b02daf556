// Finds the diagonal, and on the way checks the matrix's offsets and indices.

// variant: f32
// variant: f64 -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "cg_state.glsl"

uint greatest = 0;
shared uint greatest_here;

real term(uint entry, uint column, real value) {
    const uint at = csr.first_offset + column;
    const uint begin = offsets[at], end = offsets[at + 1];
    return entry >= begin && entry < end ? value : 0;
}

void take_part(uint row, real sum) {}

void take_row(uint row, real sum) {
    work[vector_start(DIAGONAL) + row] = sum;
    greatest = max(greatest, magnitude_words(sum).x);
    if (!is_divisor(sum) || sum < 0) atomicMax(bad_diagonal, ~row);
}

void take_fault(uint fault) { atomicOr(faults, fault); }

#include "csr_tile.glsl"

void main() {
    if (gl_LocalInvocationIndex == 0) greatest_here = 0;
    barrier();
    sum_tiles(start_tiles());
    atomicMax(greatest_here, greatest);
    barrier();
    if (gl_LocalInvocationIndex == 0) atomicMax(greatest_diagonal, greatest_here);
}
