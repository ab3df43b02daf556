/* Factors a panel: copies it to a workspace by columns, eliminates it a leaf at a launch
 * (lu_eliminate.comp), copies it back, and only then moves the rows. */
#include "lu.h"

#include "lu_eliminate.comp.h"
#include "lu_exchange.comp.h"
#include "lu_plan.comp.h"
#include "lu_transpose.comp.h"

enum {
    SIDE = 32,          /* of lu_transpose's tiles and lu_exchange's strips */
    EXCHANGED_ROWS = 8, /* by one invocation of lu_exchange */
    FEWEST_THREADS = 32,
    MOST_REGISTERS = 160 /* that one invocation spends on a leaf */
};

/* As in lu_panel.glsl. */
typedef struct panel_push {
    lu_layout a;
    uint32_t n, corner, width, pitch, leaf, first_batch, first_index, first_verdict;
} panel_push;

typedef struct leaf_shape {
    uint32_t threads, row_packs, columns;
} leaf_shape;

static uint32_t widest_panel(wpl_stream *stream) {
    return (uint32_t)wpl_align_up(WPL_MAX(solver_knob(stream, KNOB_lu_panel), 1), SIDE);
}

/* A panel keeps as many workgroups busy as it has columns, and so do that many batches. */
uint32_t lu_panel_width(wpl_stream *stream, const lu_matrix *a) {
    return (uint32_t)wpl_align_up(wpl_divide_up(widest_panel(stream), a->batches), SIDE);
}

/* Whole tiles, with at least a pack to spare. */
static uint32_t pitch_of(uint32_t height) {
    return (uint32_t)wpl_align_up(height + BLAS_PACK_BYTES / 4, SIDE);
}

uint64_t lu_panel_values(uint32_t n, uint32_t width) {
    return (uint64_t)width * (2 * pitch_of(n) + width);
}

/* Heights are rounded up to two or three times a power of two, which keeps the kernels few. */
static leaf_shape choose_leaf(wpl_stream *stream, wpl_type type, uint32_t height) {
    const uint64_t packs = wpl_divide_up((uint64_t)height * wpl_type_size(type), BLAS_PACK_BYTES);
    const uint32_t most_threads = solver_knob(stream, KNOB_lu_leaf_threads);
    leaf_shape shape = {.threads = FEWEST_THREADS, .row_packs = 1};
    while (shape.threads < packs && 2 * shape.threads <= most_threads) shape.threads *= 2;
    while ((uint64_t)shape.threads * shape.row_packs < packs) shape.row_packs *= 2;
    if (shape.row_packs >= 4 && (uint64_t)shape.threads * shape.row_packs / 4 * 3 >= packs)
        shape.row_packs = shape.row_packs / 4 * 3;

    const uint32_t registers =
        WPL_MIN(solver_knob(stream, KNOB_lu_leaf_registers) / shape.threads, MOST_REGISTERS);
    const uint32_t columns = registers / (shape.row_packs * BLAS_PACK_BYTES / 4);
    const uint32_t most_columns =
        WPL_MIN(solver_knob(stream, KNOB_lu_leaf_columns), FEWEST_THREADS);
    shape.columns = WPL_MAX(WPL_MIN(columns, most_columns + 1), 2) - 1; /* one is taken along */
    return shape;
}

static wpl_result transpose(wpl_stream *stream, const lu_job *job, wpl_arg matrix,
                            const panel_push *push, bool back) {
    const wpl_grid grid =
        wpl_groups3(push->pitch / SIDE, wpl_divide_up(push->width, SIDE), job->a.batches);
    return WPL_LAUNCH(
        stream, SOLVER_KERNEL(stream, lu_transpose, job->a.type, wpl_bool("BACK", back)), grid,
        matrix, wpl_buf("panel", job->panel), wpl_bytes("Push", push, sizeof *push));
}

static wpl_result eliminate(wpl_stream *stream, const lu_job *job, panel_push push) {
    const leaf_shape shape = choose_leaf(stream, job->a.type, push.n - push.corner);
    wpl_kernel *kernel =
        SOLVER_KERNEL(stream, lu_eliminate, job->a.type, wpl_u32("#0", shape.threads),
                      wpl_u32("ROW_PACKS", shape.row_packs), wpl_u32("LEAF", shape.columns));
    for (; push.leaf < push.width; push.leaf += shape.columns) {
        const uint32_t later = push.width - WPL_MIN(push.leaf + shape.columns, push.width);
        WPL_TRY(WPL_LAUNCH(stream, kernel, wpl_groups3(WPL_MAX(later, 1), 1, job->a.batches),
                           wpl_buf("panel", job->panel), wpl_buf("moves", job->moves),
                           wpl_bytes("Push", &push, sizeof push)));
    }
    return WPL_OK;
}

wpl_result lu_factor_panel(wpl_stream *stream, const lu_job *job, uint32_t corner, uint32_t width) {
    const lu_matrix *a = &job->a;
    panel_push push = {.n = a->rows,
                       .corner = corner,
                       .width = width,
                       .pitch = pitch_of(a->rows - corner),
                       .first_batch = job->first_batch,
                       .first_index = job->permutation.first,
                       .first_verdict = job->verdicts.first};
    const wpl_arg matrix = lu_bind("values", a, &push.a);
    const wpl_arg panel = wpl_buf("panel", job->panel), moves = wpl_buf("moves", job->moves);
    const wpl_arg constants = wpl_bytes("Push", &push, sizeof push);

    WPL_TRY(transpose(stream, job, matrix, &push, false));
    WPL_TRY(eliminate(stream, job, push));
    WPL_TRY(transpose(stream, job, matrix, &push, true));
    WPL_TRY(WPL_LAUNCH(stream,
                       SOLVER_KERNEL(stream, lu_plan, a->type, wpl_u32("#0", job->panel_width)),
                       wpl_groups3(1, 1, a->batches), job->permutation.binding, panel, moves,
                       job->verdicts.binding, constants));
    wpl_kernel *exchange = SOLVER_KERNEL(stream, lu_exchange, a->type,
                                         wpl_u32("#0", job->panel_width / EXCHANGED_ROWS));
    return WPL_LAUNCH(stream, exchange, wpl_groups3(wpl_divide_up(a->rows, SIDE), 1, a->batches),
                      matrix, panel, moves, constants);
}
