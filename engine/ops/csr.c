/* Checks a sparse matrix, lays out its work buffer and cuts it into tiles: see csr_matrix.glsl. */
#include "csr.h"
#include "tuning.h"

#include "csr_cut.comp.h"

enum {
    SHORT_ROW = 32, /* these three as in csr_matrix.glsl and csr_tile.glsl */
    CUT_SIZE = 16,
    BAD_OFFSETS = 1,
    ALIGNMENT = 256,
    MOST_TURNS = 128 /* of one workgroup: some drivers bound an invocation's loops */
};

static wpl_result check(wpl_stream *stream, const wpl_csr *a) {
    WPL_TRY(blas_check_real(stream, a->type));
    WPL_TRY(solver_check_size(stream, "a column of a", a->type, a->rows));
    WPL_TRY(solver_check_size(stream, "a row of a", a->type, a->columns));
    WPL_TRY(solver_check_size(stream, "a.values", a->type, a->entries));
    if (a->entries && (!a->rows || !a->columns))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "a has entries, but no rows or no columns");
    WPL_TRY(
        wpl_require(stream, "a.offsets", a->offsets, a->rows ? a->rows + 1 : 0, sizeof(uint32_t)));
    WPL_TRY(wpl_require(stream, "a.indices", a->indices, a->entries, sizeof(uint32_t)));
    return wpl_require(stream, "a.values", a->values, a->entries, wpl_type_size(a->type));
}

uint32_t csr_group_count(wpl_stream *stream, uint64_t shares, uint32_t unit_groups) {
    const wpl_device_info *info = blas_device_info(stream);
    const uint64_t units = wpl_compute_units(info);
    const uint64_t groups = WPL_MAX(units * WPL_MAX(unit_groups, 1), shares / MOST_TURNS);
    return (uint32_t)WPL_MIN(WPL_MIN(groups, shares), info->limits.group_count[0]);
}

uint32_t csr_reserve(csr_job *job, uint64_t count) {
    const uint64_t size = wpl_type_size(job->type), start = job->work_size;
    job->work_size += wpl_align_up(count * size, ALIGNMENT);
    return (uint32_t)(start / size);
}

wpl_result csr_plan(wpl_stream *stream, const wpl_csr *a, wpl_knob unit_groups, csr_job *job) {
    WPL_TRY(check(stream, a));
    *job = (csr_job){.type = a->type,
                     .threads = solver_knob(stream, KNOB_csr_threads),
                     .items = solver_knob(stream, KNOB_csr_items),
                     .work_size = CSR_HEADER_SIZE};
    if (a->rows == 0) return WPL_OK;

    const uint64_t average = wpl_divide_up(a->entries, a->rows);
    const uint64_t burst = WPL_MAX(average, 2) | 1; /* odd, to keep the kernels few */
    job->burst =
        burst <= WPL_MIN(solver_knob(stream, KNOB_csr_burst), SHORT_ROW / 2) ? (uint32_t)burst : 0;

    /* With no entries nothing is read, but something must be bound. */
    const solver_window offsets = solver_bind("offsets", a->offsets, WPL_U32, 0, a->rows + 1);
    solver_window indices = solver_bind("indices", a->offsets, WPL_U32, 0, 2);
    solver_window values = solver_bind("values", a->offsets, WPL_U32, 0, 2);
    if (a->entries) {
        indices = solver_bind("indices", a->indices, WPL_U32, 0, a->entries);
        values = solver_bind("values", a->values, a->type, 0, a->entries);
    }
    job->offsets = offsets.binding;
    job->indices = indices.binding;
    job->values = values.binding;

    const uint32_t capacity = job->threads * job->items,
                   slack = (uint32_t)WPL_MAX(
                       WPL_MIN(WPL_MAX(job->burst ? 0 : capacity / 16, average * 3 / 2),
                               capacity / 4),
                       SHORT_ROW);
    const uint32_t tile_length = capacity - slack;
    const uint64_t tiles = wpl_divide_up(a->rows + a->entries, tile_length);
    job->groups = csr_group_count(stream, tiles, solver_knob(stream, unit_groups));
    job->push = (csr_push){.rows = (uint32_t)a->rows,
                           .columns = (uint32_t)a->columns,
                           .entries = (uint32_t)a->entries,
                           .tiles = (uint32_t)tiles,
                           .tile_length = tile_length,
                           .slack = slack,
                           .first_offset = offsets.first,
                           .first_index = indices.first,
                           .first_value = values.first,
                           .first_cut = CSR_HEADER_SIZE / CUT_SIZE};
    csr_reserve(job, (tiles + 1) * CUT_SIZE / wpl_type_size(a->type));
    job->push.first_piece = csr_reserve(job, 2 * tiles);
    return WPL_OK;
}

wpl_buffer *csr_make_work(wpl_stream *stream, csr_job *job) {
    solver_check_size(stream, "the workspace", job->type,
                      job->work_size / wpl_type_size(job->type));
    wpl_buffer *work = wpl_scratch(stream, job->work_size);
    job->work = wpl_buf("0:3", work);
    return work;
}

wpl_result csr_cut(wpl_stream *stream, const csr_job *job) {
    return WPL_LAUNCH(stream, solver_kernel(stream, &csr_cut_kernel, NULL, 0),
                      wpl_threads(job->push.tiles + 1), job->offsets, job->work,
                      wpl_bytes("Push", &job->push, sizeof job->push));
}

wpl_result csr_fail(const char *operation, uint32_t faults) {
    return wpl_fail(WPL_ERROR_KERNEL, "%s: the matrix is malformed: %s", operation,
                    faults & BAD_OFFSETS ? "a.offsets must run from 0 to a.entries, and never fall"
                                         : "a.indices holds a column that is not below a.columns");
}
