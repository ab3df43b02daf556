/* The f16 product on cooperative matrices: one launch for each operand rewrites it as fragments in
 * scratch memory, and a third multiplies those. See gemm_fragments.glsl. */
#include "gemm.h"

#include "gemm_cooperative.comp.h"
#include "gemm_to_fragments.comp.h"

enum { BLOCK = 64, REWRITING_THREADS = 128, HALVES = 8 };

/* An operand's fragments. Strides count 16-byte packs. */
typedef struct fragment_layout {
    uint64_t panels, batches, blocks;
    uint64_t panel_stride;
} fragment_layout;

const wpl_matrix_shape *gemm_cooperative_shape(const wpl_device_info *info) {
    if (!gemm_to_fragments_kernel.spirv || !info->has[WPL_FEATURE_COOPERATIVE_MATRIX] ||
        !info->has[WPL_FEATURE_F16] || !info->has[WPL_FEATURE_MEMORY_MODEL] ||
        !info->has[WPL_FEATURE_SUBGROUP_SIZE_CONTROL])
        return NULL;
    const wpl_matrix_shape *best = NULL;
    for (uint32_t i = 0; i < info->matrix_shape_count; i++) {
        const wpl_matrix_shape *shape = &info->matrix_shapes[i];
        if (shape->input != WPL_F16 || shape->accumulator != WPL_F32) continue;
        if (shape->m % HALVES || shape->n % HALVES || shape->k % HALVES || BLOCK % shape->k)
            continue;
        if (shape->m > 16 || shape->n > 16) continue; /* panels would not fit in registers */
        if (!best || shape->m * shape->n * shape->k > best->m * best->n * best->k) best = shape;
    }
    return best;
}

static fragment_layout lay_out(const gemm_problem *problem, const gemm_panels *panels, int side) {
    const uint32_t lines = side == GEMM_A ? panels->shape.m : panels->shape.n, k = panels->shape.k;
    /* Only the kernel knows how many values a lane holds. There is room for an even share, and for
     * a whole line, which is what GPUs that repeat values across lanes give. */
    const uint64_t share = WPL_MAX(wpl_divide_up((uint64_t)lines * k, panels->subgroup), k);
    const uint64_t step_packs = share / HALVES * panels->subgroup * (panels->lines[side] / lines);
    fragment_layout layout = {
        .panels =
            wpl_divide_up(problem->size[side == GEMM_A ? GEMM_M : GEMM_N], panels->lines[side]),
        .batches = problem->matrices[side].batch_stride ? problem->size[GEMM_BATCH] : 1,
        .blocks = wpl_divide_up(problem->size[GEMM_K], BLOCK)};
    const uint64_t steps_ahead = 2 * (uint64_t)panels->stages;
    layout.panel_stride = (layout.blocks * BLOCK / k + steps_ahead) * step_packs;
    return layout;
}

static uint64_t layout_bytes(const fragment_layout *layout) {
    return layout->batches * layout->panels * layout->panel_stride * BLAS_PACK_BYTES;
}

bool gemm_fragments_fit(const wpl_device_info *info, const gemm_problem *problem,
                        const gemm_panels *panels) {
    for (int side = 0; side < GEMM_C; side++) {
        const fragment_layout layout = lay_out(problem, panels, side);
        if (layout_bytes(&layout) > blas_window_capacity(info, WPL_U8) ||
            layout.panels * layout.blocks > info->limits.group_count[0])
            return false;
    }
    return true;
}

#define FRAGMENT_CONSTANTS(panels)                                                                 \
    wpl_u32("SHAPE_M", (panels)->shape.m), wpl_u32("SHAPE_N", (panels)->shape.n),                  \
        wpl_u32("SHAPE_K", (panels)->shape.k), wpl_u32("SUBGROUP", (panels)->subgroup),            \
        wpl_u32("PANEL_M", (panels)->lines[GEMM_A]), wpl_u32("PANEL_N", (panels)->lines[GEMM_B])

/* Replaces `operand` with its fragments. */
static wpl_result rewrite(wpl_stream *stream, const gemm_problem *problem,
                          const gemm_panels *panels, int side, gemm_binding *operand) {
    const fragment_layout layout = lay_out(problem, panels, side);
    const gemm_binding fragments = {
        .buffer = wpl_scratch(stream, layout_bytes(&layout)),
        .size = layout_bytes(&layout),
        .row_stride = (uint32_t)layout.panel_stride,
        .batch_stride = layout.batches > 1 ? (uint32_t)(layout.panels * layout.panel_stride) : 0};
    const gemm_call call = {.code = &gemm_to_fragments_kernel,
                            .bindings = {*operand, *operand, fragments},
                            .grid = wpl_groups3(layout.panels * layout.blocks, 1, layout.batches),
                            .threads = REWRITING_THREADS,
                            .subgroup = panels->subgroup};
    *operand = fragments;
    return gemm_record(stream, problem, &call,
                       WPL_ARGS(FRAGMENT_CONSTANTS(panels), wpl_u32("SIDE", (uint32_t)side),
                                wpl_u32("BLOCK", BLOCK)));
}

wpl_result gemm_launch_cooperative(wpl_stream *stream, const gemm_problem *problem,
                                   const gemm_panels *panels, gemm_call call) {
    for (int side = 0; side < GEMM_C; side++)
        WPL_TRY(rewrite(stream, problem, panels, side, &call.bindings[side]));
    call.code = problem->matrices[GEMM_C].type == WPL_F16 ? &gemm_cooperative_f16_kernel
                                                          : &gemm_cooperative_f16_to_f32_kernel;
    call.subgroup = panels->subgroup;
    return gemm_record(
        stream, problem, &call,
        WPL_ARGS(FRAGMENT_CONSTANTS(panels), wpl_u32("PANELS_M", panels->count[GEMM_A]),
                 wpl_u32("PANELS_N", panels->count[GEMM_B]), wpl_u32("STAGES", panels->stages)));
}
