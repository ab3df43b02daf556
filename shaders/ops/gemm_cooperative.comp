// The f16 product on the matrix units, from operands that gemm_to_fragments.comp has rewritten.
//
// Each subgroup multiplies one panel of A by one of B, and loads their fragments straight into
// registers, STAGES - 1 steps ahead. The subgroups of a workgroup find each other's loads in the
// cache, so the loop needs neither shared memory nor barriers.
// variant: f16 -DHALF_OUTPUT
// variant: f16_to_f32
// needs: GL_KHR_cooperative_matrix
#version 450
#extension GL_GOOGLE_include_directive : require
#include "gemm_fragments.glsl"

layout(constant_id = 12) const uint PANELS_M = 2; // of a workgroup
layout(constant_id = 13) const uint PANELS_N = 4;
layout(constant_id = 14) const uint STAGES = 3;

#define sum_fragment coopmat<float, gl_ScopeSubgroup, SHAPE_M, SHAPE_N, gl_MatrixUseAccumulator>

layout(binding = 0) readonly buffer AFragments { uvec4 a_words[]; };
layout(binding = 1) readonly buffer BFragments { uvec4 b_words[]; };

// Results leave through shared memory, a row of fragments at a time, to be stored along C's rows.
const uint ROW_PACKS = PANEL_N / PACK, PITCH = ROW_PACKS + 2;
shared vec4 strips[PANELS_M * PANELS_N * SHAPE_M * PITCH];

a_fragment a_stages[STAGES][FRAGMENTS_M];
b_fragment b_stages[STAGES][FRAGMENTS_N];
sum_fragment sums[FRAGMENTS_M][FRAGMENTS_N];

// `start` is the lane's place in the panel. The panel is padded for loads past its last step.
void fetch(uint side, uint stage, uint start, uint step) {
    [[unroll]] for (uint fragment = 0; fragment < fragment_count(side); fragment++) {
        [[unroll]] for (uint first = 0; first < lane_share(side); first += HALVES) {
            const uint at = start + fragment_offset(side, step, fragment, first);
            const uvec4 words = side == A ? a_words[at] : b_words[at];
            [[unroll]] for (uint i = 0; i < min(HALVES, lane_share(side)); i++) {
                const float16_t value = unpackFloat2x16(words[i / 2])[i % 2];
                if (side == A) a_stages[stage][fragment][first + i] = value;
                if (side == B) b_stages[stage][fragment][first + i] = value;
            }
        }
    }
}

void multiply(uint stage) {
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++)
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) sums[i][j] =
            coopMatMulAdd(a_stages[stage][i], b_stages[stage][j], sums[i][j]);
}

void wait_for_subgroup() {
    controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared,
                   gl_SemanticsAcquireRelease);
}

void store_sums(uvec2 corner) {
    const uint strip = gl_SubgroupID * SHAPE_M * PITCH;
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++) {
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++)
            coopMatStore(sums[i][j], strips, strip + j * SHAPE_N / PACK, PITCH,
                         gl_CooperativeMatrixLayoutRowMajor);
        wait_for_subgroup();
        for (uint at = gl_SubgroupInvocationID; at < SHAPE_M * ROW_PACKS; at += SUBGROUP) {
            const uint row = at / ROW_PACKS, column = at % ROW_PACKS;
            store_pack(corner.x + i * SHAPE_M + row, corner.y + column * PACK,
                       alpha * strips[strip + row * PITCH + column]);
        }
        wait_for_subgroup();
    }
}

void main() {
    const uvec2 tile = tile_of_group(uvec2(PANELS_M * PANEL_M, PANELS_N * PANEL_N));
    const uvec2 panel = uvec2(tile.x * PANELS_M + gl_SubgroupID % PANELS_M,
                              tile.y * PANELS_N + gl_SubgroupID / PANELS_M);
    const uvec2 corner = uvec2(panel.x * PANEL_M, panel.y * PANEL_N);
    const bool inside = corner.x < m && corner.y < n;
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; i++)
        [[unroll]] for (uint j = 0; j < FRAGMENTS_N; j++) sums[i][j] = sum_fragment(0);

    const uint steps = inside ? (part_length() + SHAPE_K - 1) / SHAPE_K : 0;
    uvec2 start;
    [[unroll]] for (uint side = A; side <= B; side++) {
        start[side] = batch_start(side) + (inside ? panel[side] : 0) * matrices[side].row_stride +
                      fragment_offset(side, part_start() / SHAPE_K, 0, 0) + gl_SubgroupInvocationID;
        [[unroll]] for (uint stage = 0; stage < STAGES - 1; stage++)
            fetch(side, stage, start[side], stage);
    }
    [[dont_unroll]] for (uint step = 0; step < steps; step += STAGES) {
        [[unroll]] for (uint stage = 0; stage < STAGES; stage++) {
            fetch(A, (stage + STAGES - 1) % STAGES, start[A], step + stage + STAGES - 1);
            fetch(B, (stage + STAGES - 1) % STAGES, start[B], step + stage + STAGES - 1);
            if (step + stage < steps) multiply(stage);
        }
    }
    store_sums(corner);
}
