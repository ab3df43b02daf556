// Passes the fault flag on to a status block.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "csr_matrix.glsl"

layout(local_size_x = 1) in;
layout(binding = 4) writeonly buffer Faults { uint faults[]; };

void main() { faults[0] = work_words[FAULT_WORD]; }
