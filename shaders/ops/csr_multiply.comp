// y = A x. With STAGED, for devices with four bindings, both vectors lie in the work buffer, and
// csr_report.comp passes a fault on.

// variant: f32
// variant: f64 -DF64
// variant: staged_f32 -DSTAGED
// variant: staged_f64 -DSTAGED -DF64
#version 450
#extension GL_GOOGLE_include_directive : require
#include "csr_matrix.glsl"

#ifdef STAGED
#define x work
#define y work
#define faults work_words
#else
layout(binding = 4) readonly buffer X { real x[]; };
layout(binding = 5) writeonly buffer Y { real y[]; };
layout(binding = 6) buffer Faults { uint faults[]; };
#endif

layout(push_constant) uniform Push {
    Csr csr;
    uint first_x, first_y;
};

real term(uint entry, uint column, real value) { return value * x[first_x + column]; }
void take_part(uint row, real sum) {}
void take_row(uint row, real sum) { y[first_y + row] = sum; }
void take_fault(uint fault) { atomicOr(faults[FAULT_WORD], fault); }

#undef x
#undef y
#include "csr_tile.glsl"

void main() { sum_tiles(start_tiles()); }
