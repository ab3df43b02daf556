/* The product of a sparse matrix and a vector: see csr_matrix.glsl and csr_tile.glsl. */
#include "csr.h"

#include "csr_multiply.comp.h"
#include "csr_report.comp.h"

enum { DIRECT_BINDINGS = 7 };

typedef struct spmv_push {
    csr_push csr;
    uint32_t first_x, first_y;
} spmv_push;

static wpl_result read_faults(const uint32_t *words, size_t size, const char *kernel, void *user) {
    (void)size, (void)kernel, (void)user;
    return csr_fail("spmv", words[0]);
}

static wpl_arg fault_status(void) {
    return wpl_status("faults", sizeof(uint32_t), read_faults, NULL);
}

static wpl_result multiply_directly(wpl_stream *stream, const wpl_spmv_desc *desc, csr_job *job) {
    const solver_window x = solver_bind("x", desc->x, job->type, 0, desc->a.columns);
    const solver_window y = solver_bind("y", desc->y, job->type, 0, desc->a.rows);
    const spmv_push push = {job->push, x.first, y.first};
    csr_make_work(stream, job);
    WPL_TRY(csr_cut(stream, job));
    return WPL_LAUNCH(stream, CSR_KERNEL(stream, csr_multiply, job), wpl_groups(job->groups),
                      job->offsets, job->indices, job->values, job->work, x.binding, y.binding,
                      fault_status(), wpl_bytes("Push", &push, sizeof push));
}

/* The matrix takes three of the four bindings that every device has, so the rest share one. */
static wpl_result multiply_staged(wpl_stream *stream, const wpl_spmv_desc *desc, csr_job *job) {
    const uint64_t size = wpl_type_size(job->type);
    spmv_push push = {.csr = job->push};
    push.first_x = csr_reserve(job, desc->a.columns);
    push.first_y = csr_reserve(job, desc->a.rows);
    wpl_buffer *work = csr_make_work(stream, job);
    WPL_TRY(wpl_copy(stream, work, push.first_x * size, desc->x, 0, desc->a.columns * size));
    WPL_TRY(csr_cut(stream, job));
    WPL_TRY(WPL_LAUNCH(stream, CSR_KERNEL(stream, csr_multiply_staged, job),
                       wpl_groups(job->groups), job->offsets, job->indices, job->values, job->work,
                       wpl_bytes("Push", &push, sizeof push)));
    WPL_TRY(WPL_LAUNCH(stream, solver_kernel(stream, &csr_report_kernel, NULL, 0), wpl_groups(1),
                       job->work, fault_status()));
    return wpl_copy(stream, desc->y, 0, work, push.first_y * size, desc->a.rows * size);
}

static wpl_result record(wpl_stream *stream, const wpl_spmv_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    const wpl_csr *a = &desc->a;
    csr_job job;
    WPL_TRY(csr_plan(stream, a, KNOB_spmv_groups, &job));
    const uint64_t size = wpl_type_size(a->type), word = sizeof(uint32_t);
    WPL_TRY(wpl_require(stream, "x", desc->x, a->columns, size));
    WPL_TRY(wpl_require(stream, "y", desc->y, a->rows, size));
    const solver_range ranges[] = {{"y", desc->y, a->rows * size},
                                   {"x", desc->x, a->columns * size},
                                   {"a.offsets", a->offsets, (a->rows + 1) * word},
                                   {"a.indices", a->indices, a->entries * word},
                                   {"a.values", a->values, a->entries * size}};
    WPL_TRY(solver_check_apart(stream, ranges, 1, WPL_COUNT(ranges)));
    if (a->rows == 0) return WPL_OK;
    if (a->columns == 0) return wpl_fill(stream, desc->y, 0, a->rows * size, 0);
    const bool direct = blas_device_info(stream)->limits.storage_buffers >= DIRECT_BINDINGS;
    return direct ? multiply_directly(stream, desc, &job) : multiply_staged(stream, desc, &job);
}

wpl_result wpl_spmv(wpl_stream *stream, const wpl_spmv_desc *desc) {
    if (wpl_op_begin(stream, "spmv") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
