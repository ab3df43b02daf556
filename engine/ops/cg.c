/* Conjugate gradients (Hestenes and Stiefel, 1952) with Jacobi's preconditioner.
 *
 * The host records one pair of launches over and over, and the device decides what each pair does:
 * iterate, check the true residual, or nothing. See cg_state.glsl. */
#include "csr.h"

#include "cg_diagonal.comp.h"
#include "cg_finish.comp.h"
#include "cg_load.comp.h"
#include "cg_multiply.comp.h"
#include "cg_scale.comp.h"
#include "cg_update.comp.h"

#include <float.h>
#include <math.h>

enum {
    VECTORS = 6, /* these two as in cg_state.glsl */
    UPDATE_SUMS = 2,
    CHECKS = 2, /* the first and the last step are no iterations */
    MOST_BY_DEFAULT = 100000,
    MOST_BY_DEFAULT_UNSEEN = 1000,
    MOST_UNSEEN = 100000,
    SHORTEST_CHUNK = 24,
    FLAG_SPACING = 256 /* bytes: suits any binding */
};

typedef struct cg_push {
    csr_push csr;
    uint32_t multiply_groups, update_groups, first_sum, first_vector, pitch;
    uint32_t caller_b, caller_x, caller_report;
    uint32_t max_iterations;
    float tolerance, acceptable;
    uint32_t warm_start, allow_unconverged;
} cg_push;

typedef struct cg_job {
    csr_job csr;
    cg_push push;
    uint32_t threads;
    wpl_buffer *work;
    wpl_arg b, x, report;
} cg_job;

/* `Failure` in cg_finish.comp. */
typedef struct cg_failure {
    wpl_cg_report report;
    float tolerance;
    uint32_t faults, row;
} cg_failure;

static wpl_result read_failure(const uint32_t *words, size_t size, const char *kernel, void *user) {
    (void)size, (void)kernel, (void)user;
    cg_failure failure;
    memcpy(&failure, words, sizeof failure);
    const uint32_t iterations = failure.report.iterations;
    const double residual = failure.report.residual, tolerance = failure.tolerance;
    switch (failure.report.outcome) {
    case WPL_CG_ITERATION_LIMIT:
        return wpl_fail(WPL_ERROR_KERNEL,
                        "cg: no convergence in %u iterations: the residual is %.3g, not %.3g. The "
                        "matrix may be singular, or need more iterations",
                        iterations, residual, tolerance);
    case WPL_CG_STALLED:
        return wpl_fail(WPL_ERROR_KERNEL,
                        "cg: no convergence: after %u iterations, rounding holds the residual at "
                        "%.3g, above %.3g. Allow more, or use a wider type",
                        iterations, residual, tolerance);
    case WPL_CG_BREAKDOWN:
        return wpl_fail(WPL_ERROR_KERNEL,
                        "cg: breakdown after %u iterations: the matrix is singular or not "
                        "positive definite",
                        iterations);
    case WPL_CG_BAD_DIAGONAL:
        return wpl_fail(WPL_ERROR_KERNEL,
                        "cg: the matrix is not positive definite: its diagonal is zero or "
                        "negative in row %u, counting from 0",
                        failure.row);
    case WPL_CG_NOT_FINITE:
        return wpl_fail(WPL_ERROR_KERNEL,
                        "cg: breakdown after %u iterations: an infinity or a NaN was given, or "
                        "arose from a matrix that is singular or not positive definite",
                        iterations);
    default: return csr_fail("cg", failure.faults);
    }
}

static wpl_arg push_of(const cg_job *job) {
    return wpl_bytes("Push", &job->push, sizeof job->push);
}

static wpl_result sweep_matrix(wpl_stream *stream, const cg_job *job, wpl_kernel *kernel) {
    const csr_job *csr = &job->csr;
    return WPL_LAUNCH(stream, kernel, wpl_groups(csr->groups), csr->offsets, csr->indices,
                      csr->values, csr->work, push_of(job));
}

static wpl_result start(wpl_stream *stream, const cg_job *job) {
    WPL_TRY(wpl_fill(stream, job->work, 0, CSR_HEADER_SIZE, 0));
    WPL_TRY(csr_cut(stream, &job->csr));
    WPL_TRY(WPL_LAUNCH(stream,
                       SOLVER_KERNEL(stream, cg_scale, job->csr.type, wpl_u32("#0", job->threads)),
                       wpl_groups(job->push.update_groups), job->csr.work, job->b, push_of(job)));
    WPL_TRY(WPL_LAUNCH(
        stream, SOLVER_KERNEL(stream, cg_load, job->csr.type, wpl_u32("#0", job->threads)),
        wpl_groups(job->push.update_groups), job->csr.work, job->b, job->x, push_of(job)));
    return sweep_matrix(stream, job, CSR_KERNEL(stream, cg_diagonal, &job->csr));
}

static wpl_result record_steps(wpl_stream *stream, const cg_job *job, uint64_t steps,
                               wpl_buffer *flags, uint64_t flag_offset) {
    const wpl_arg progress = wpl_range("progress", flags, flag_offset, sizeof(uint32_t));
    wpl_kernel *multiply = CSR_KERNEL(stream, cg_multiply, &job->csr);
    wpl_kernel *update =
        SOLVER_KERNEL(stream, cg_update, job->csr.type, wpl_u32("#0", job->threads));
    for (uint64_t step = 0; step < steps; step++) {
        WPL_TRY(sweep_matrix(stream, job, multiply));
        WPL_TRY(WPL_LAUNCH(stream, update, wpl_groups(job->push.update_groups), job->csr.work,
                           progress, push_of(job)));
    }
    return WPL_OK;
}

/* Looks at a flag after each chunk of steps, but only once the next chunk, which has the other
 * flag, is on its way: so the device is never idle. A chunk costs a submission, and the last two
 * are partly wasted, which makes the best length about the root of the iterations. */
static wpl_result follow_steps(wpl_stream *stream, const cg_job *job, uint64_t steps,
                               wpl_buffer *flags) {
    const char *is_done = wpl_buffer_map(flags);
    if (!is_done) return wpl_stream_fail(stream, wpl_last_result(), "%s", wpl_last_error());
    wpl_event earlier = {NULL, 0};
    for (uint64_t done = 0, flag = 0;; flag ^= FLAG_SPACING) {
        const uint64_t chunk = WPL_MIN(SHORTEST_CHUNK + (uint64_t)sqrt((double)done), steps - done);
        WPL_TRY(record_steps(stream, job, chunk, flags, flag));
        done += chunk;
        if (done == steps) return WPL_OK;
        const wpl_event event = wpl_mark(stream);
        if (earlier.stream) {
            WPL_TRY(wpl_event_wait(earlier));
            if (*(const uint32_t *)(is_done + (flag ^ FLAG_SPACING))) return WPL_OK;
        }
        earlier = event;
    }
}

static wpl_result iterate(wpl_stream *stream, const cg_job *job) {
    const uint64_t steps = (uint64_t)job->push.max_iterations + CHECKS;
    if (!wpl_stream_can_wait(stream) || steps <= 2 * SHORTEST_CHUNK)
        return record_steps(stream, job, steps, wpl_scratch(stream, sizeof(uint32_t)), 0);
    const wpl_buffer_desc desc = {
        .size = 2 * FLAG_SPACING, .mapped = true, .label = "cg's progress"};
    wpl_buffer *flags = wpl_buffer_create(wpl_stream_device(stream), &desc);
    const wpl_result result = follow_steps(stream, job, steps, flags);
    wpl_buffer_destroy(flags);
    return result;
}

static wpl_result finish(wpl_stream *stream, const cg_job *job) {
    return WPL_LAUNCH(stream,
                      SOLVER_KERNEL(stream, cg_finish, job->csr.type, wpl_u32("#0", job->threads)),
                      wpl_groups(job->push.update_groups), job->csr.work, job->x, job->report,
                      wpl_status("failure", sizeof(cg_failure), read_failure, NULL), push_of(job));
}

static void set_goals(wpl_stream *stream, const wpl_cg_desc *desc, cg_push *push) {
    const bool wide = desc->a.type == WPL_F64;
    push->tolerance = wide ? 1e-12F : 1e-6F;
    push->acceptable = wide ? 1e-6F : 1e-2F;
    if (desc->tolerance > 0) push->tolerance = push->acceptable = (float)desc->tolerance;
    const uint64_t most = wpl_stream_can_wait(stream) ? MOST_BY_DEFAULT : MOST_BY_DEFAULT_UNSEEN;
    push->max_iterations =
        desc->max_iterations ? desc->max_iterations : (uint32_t)WPL_MIN(10 * desc->a.rows, most);
    push->warm_start = desc->warm_start;
    push->allow_unconverged = desc->allow_unconverged;
}

static wpl_result lay_out(wpl_stream *stream, const wpl_cg_desc *desc, cg_job *job) {
    const wpl_type type = desc->a.type;
    const uint64_t rows = desc->a.rows, pack = BLAS_PACK_BYTES / wpl_type_size(type);
    cg_push *push = &job->push;
    job->threads = solver_knob(stream, KNOB_cg_threads);
    push->csr = job->csr.push;
    push->pitch = (uint32_t)wpl_align_up(rows, 8 * pack);
    push->multiply_groups = job->csr.groups;
    push->update_groups = csr_group_count(stream, wpl_divide_up(push->pitch / pack, job->threads),
                                          solver_knob(stream, KNOB_cg_update_groups));
    push->first_sum =
        csr_reserve(&job->csr, push->multiply_groups + UPDATE_SUMS * push->update_groups);
    push->first_vector = csr_reserve(&job->csr, (uint64_t)VECTORS * push->pitch);
    job->work = csr_make_work(stream, &job->csr);

    wpl_buffer *report = desc->report ? desc->report : wpl_scratch(stream, sizeof(wpl_cg_report));
    WPL_TRY(wpl_stream_error(stream));
    const solver_window windows[] = {
        solver_bind("b", desc->b, type, 0, rows), solver_bind("x", desc->x, type, 0, rows),
        solver_bind("report", report, WPL_U32, 0, sizeof(wpl_cg_report) / sizeof(uint32_t))};
    job->b = windows[0].binding, push->caller_b = windows[0].first;
    job->x = windows[1].binding, push->caller_x = windows[1].first;
    job->report = windows[2].binding, push->caller_report = windows[2].first;
    return WPL_OK;
}

static wpl_result check(wpl_stream *stream, const wpl_cg_desc *desc) {
    const wpl_csr *a = &desc->a;
    if (a->rows != a->columns)
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "a must be square, not %llu x %llu",
                               (unsigned long long)a->rows, (unsigned long long)a->columns);
    if (!(desc->tolerance >= 0 && desc->tolerance <= FLT_MAX))
        return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT,
                               "the tolerance must be a finite number from 0 up, not %g",
                               desc->tolerance);
    if (!wpl_stream_can_wait(stream) && desc->max_iterations > MOST_UNSEEN)
        return wpl_stream_fail(stream, WPL_ERROR_LIMIT,
                               "a stream that cannot wait records every iteration, so "
                               "max_iterations may be at most %d",
                               MOST_UNSEEN);
    const uint64_t size = wpl_type_size(a->type), word = sizeof(uint32_t);
    WPL_TRY(wpl_require(stream, "b", desc->b, a->rows, size));
    WPL_TRY(wpl_require(stream, "x", desc->x, a->rows, size));
    if (desc->report)
        WPL_TRY(wpl_require(stream, "report", desc->report, sizeof(wpl_cg_report) / word, word));
    const solver_range ranges[] = {{"x", desc->x, a->rows * size},
                                   {"report", desc->report, sizeof(wpl_cg_report)},
                                   {"b", desc->b, a->rows * size},
                                   {"a.offsets", a->offsets, (a->rows + 1) * word},
                                   {"a.indices", a->indices, a->entries * word},
                                   {"a.values", a->values, a->entries * size}};
    return solver_check_apart(stream, ranges, 2, WPL_COUNT(ranges));
}

static wpl_result record(wpl_stream *stream, const wpl_cg_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    cg_job job = {0};
    WPL_TRY(csr_plan(stream, &desc->a, KNOB_cg_multiply_groups, &job.csr));
    WPL_TRY(check(stream, desc));
    if (desc->a.rows == 0)
        return desc->report ? wpl_fill(stream, desc->report, 0, sizeof(wpl_cg_report), 0) : WPL_OK;
    set_goals(stream, desc, &job.push);
    WPL_TRY(lay_out(stream, desc, &job));
    WPL_TRY(start(stream, &job));
    WPL_TRY(iterate(stream, &job));
    return finish(stream, &job);
}

wpl_result wpl_cg(wpl_stream *stream, const wpl_cg_desc *desc) {
    if (wpl_op_begin(stream, "cg") == WPL_OK) record(stream, desc);
    return wpl_op_end(stream);
}
