// f16 operands as fragments: the cooperative matrices that a subgroup multiplies, saved register by
// register, so that each lane gets its share back with 16-byte loads of adjacent memory.
//
// A panel is the lines that one subgroup works on. It holds, for each step along k, its fragments
// in order. The kernel that saves them and the one that loads them use the same matrix types.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#include "gemm_common.glsl"

layout(constant_id = 6) const uint SHAPE_M = 16;
layout(constant_id = 7) const uint SHAPE_N = 16;
layout(constant_id = 8) const uint SHAPE_K = 16;
layout(constant_id = 9) const uint SUBGROUP = 32;
layout(constant_id = 10) const uint PANEL_M = 64;
layout(constant_id = 11) const uint PANEL_N = 64;

#define a_fragment coopmat<float16_t, gl_ScopeSubgroup, SHAPE_M, SHAPE_K, gl_MatrixUseA>
#define b_fragment coopmat<float16_t, gl_ScopeSubgroup, SHAPE_K, SHAPE_N, gl_MatrixUseB>

const uint FRAGMENTS_M = PANEL_M / SHAPE_M, FRAGMENTS_N = PANEL_N / SHAPE_N;
const uint HALVES = 8; // in a uvec4

uint fragment_count(uint side) { return side == A ? FRAGMENTS_M : FRAGMENTS_N; }

// The values that each lane holds of one fragment.
uint lane_share(uint side) {
    a_fragment from_a;
    b_fragment from_b;
    return side == A ? from_a.length() : from_b.length();
}

// In uvec4, from the start of the panel.
uint fragment_offset(uint side, uint step, uint fragment, uint value) {
    const uint loads = (lane_share(side) + HALVES - 1) / HALVES;
    return ((step * fragment_count(side) + fragment) * loads + value / HALVES) * SUBGROUP;
}
