// What the lab's kernels share. Each leaves a result that the host checks, so that no compiler can
// drop its work.
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
#include "warpline/grid.glsl"

// The same as lab_scramble in demos/lab/lab.h.
uint scramble(uint bits) {
    bits = (bits + 1) * 0x9e3779b1u;
    return bits ^ bits >> 15;
}
