/* solve: NumPy's linalg.solve, by LU.
 *
 * Rounding seldom leaves a singular matrix a pivot of exactly 0, so one more right-hand side is
 * solved as a probe, and refined once. For a singular matrix the correction is as large as the
 * solution, and otherwise it is smaller by the share of the digits that are right. */
#include "cli/op_systems.h"
#include "workloads/random.h"

#include <math.h>
#include <stdlib.h>

static const double SINGULAR_CORRECTION = 0.25;

/* All the right-hand sides that share a matrix lie side by side, and the probe after them. */
typedef struct systems {
    wpl_type type;
    size_t n, columns;       /* of one b */
    size_t matrices, stacks; /* in A, and in the result */
    size_t width;
    array_shape a_stack, b_stack, stack, result;
    array sides, probes;
} systems;

static array_shape leading_axes(array_shape shape, uint32_t dropped) {
    shape.rank -= dropped;
    return shape;
}

static bool broadcast(systems *s) {
    s->stack.rank = s->a_stack.rank > s->b_stack.rank ? s->a_stack.rank : s->b_stack.rank;
    for (uint32_t back = 0; back < s->stack.rank; back++) {
        const uint64_t in_a = size_from_end(&s->a_stack, back),
                       in_b = size_from_end(&s->b_stack, back);
        if (in_a != in_b && in_a != 1 && in_b != 1) return false;
        s->stack.size[s->stack.rank - 1 - back] = in_a == 1 ? in_b : in_a;
    }
    return true;
}

static int match_shapes(const op_call *call, systems *s) {
    const array_shape *a = &call->inputs[0].shape, *b = &call->inputs[1].shape;
    if (a->rank < 2 || size_from_end(a, 0) != size_from_end(a, 1))
        return cli_fail("%s must be square, and its shape is %s", call->paths[0],
                        array_shape_text(a).text);
    s->n = size_from_end(a, 0);
    const bool vectors = b->rank == 1 || (b->rank == a->rank - 1 && size_from_end(b, 1) != s->n);
    s->a_stack = leading_axes(*a, 2);
    if (b->rank > 0) s->b_stack = leading_axes(*b, vectors ? 1 : 2);
    if (b->rank == 0 || size_from_end(b, !vectors) != s->n || !broadcast(s))
        return op_system_mismatch(call, a);

    s->columns = vectors ? 1 : size_from_end(b, 0);
    s->result = s->stack;
    s->result.size[s->result.rank++] = s->n;
    if (!vectors) s->result.size[s->result.rank++] = s->columns;
    s->matrices = array_shape_count(&s->a_stack);
    s->stacks = array_shape_count(&s->stack);
    return CLI_OK;
}

/* Copies each b to its place beside its matrix's others or, with `back`, from there to `plain`. */
static void arrange(systems *s, char *plain, bool back) {
    const size_t value = wpl_type_size(s->type), row_size = s->columns * value;
    for (size_t stack = 0; stack < s->stacks; stack++) {
        size_t matrix = 0, slot = 0, given = 0, inner = s->stacks;
        for (uint32_t axis = s->stack.rank; axis-- > 0;) {
            const size_t size = size_from_end(&s->stack, axis),
                         index = stack % inner / (inner / size);
            inner /= size;
            size_t *counted = size_from_end(&s->a_stack, axis) == size ? &matrix : &slot;
            *counted = *counted * size + index;
            if (size_from_end(&s->b_stack, axis) == size) given = given * size + index;
        }
        for (size_t row = 0; row < s->n; row++) {
            char *side =
                (char *)s->sides.data + (matrix * s->n + row) * s->width * value + slot * row_size;
            char *own = plain + ((back ? stack : given) * s->n + row) * row_size;
            memcpy(back ? own : side, back ? side : own, row_size);
        }
    }
}

static size_t probe_place(const systems *s, size_t row) { return (row + 1) * s->width - 1; }

/* Each value is of its row's size, so that the units of the equations do not matter. */
static void make_probes(systems *s, const array *a) {
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)s->probes.count; i++) {
        const size_t row = (size_t)i;
        double greatest = 0;
        for (size_t j = 0; j < s->n; j++)
            greatest = fmax(greatest, fabs(real_at(a->data, s->type, row * s->n + j)));
        real_set(s->probes.data, s->type, row, greatest * random_signed(1, row));
        real_set(s->sides.data, s->type, probe_place(s, row),
                 real_at(s->probes.data, s->type, row));
    }
}

static void replace_probes_by_residuals(systems *s, const array *a) {
#pragma omp parallel for
    for (int64_t i = 0; i < (int64_t)s->probes.count; i++) {
        const size_t row = (size_t)i, top = row - row % s->n;
        long double residual = real_at(s->probes.data, s->type, row);
        for (size_t j = 0; j < s->n; j++)
            residual -= (long double)real_at(a->data, s->type, row * s->n + j) *
                        real_at(s->sides.data, s->type, probe_place(s, top + j));
        real_set(s->probes.data, s->type, row, (double)residual);
    }
}

static int judge_corrections(const op_call *call, const systems *s) {
    for (size_t matrix = 0; matrix < s->matrices; matrix++) {
        double solution = 0, correction = 0;
        for (size_t row = matrix * s->n; row < (matrix + 1) * s->n; row++) {
            solution += fabs(real_at(s->sides.data, s->type, probe_place(s, row)));
            correction += fabs(real_at(s->probes.data, s->type, row));
        }
        if (!(correction <= SINGULAR_CORRECTION * solution))
            return cli_fail("%s: the matrix of batch %zu is singular, or so nearly that %s gives "
                            "no digit of a solution",
                            call->paths[0], matrix, wpl_type_name(s->type));
    }
    return CLI_OK;
}

static wpl_result substitute(const op_call *call, const wpl_lu_desc *factored, array *values,
                             size_t columns) {
    const wpl_lu_solve_desc desc = {.n = factored->n,
                                    .lu = factored->a,
                                    .permutation = factored->permutation,
                                    .b = {.buffer = op_upload(call, values)},
                                    .columns = columns,
                                    .batches = factored->batches,
                                    .type = factored->type};
    wpl_lu_solve(call->stream, &desc);
    return wpl_read(call->stream, desc.b.buffer, 0, values->data, array_size(values));
}

static int solve_systems(op_call *call, systems *s) {
    const array *a = &call->inputs[0];
    const size_t rows = s->matrices * s->n;
    const array_type type = array_type_of(a->type.dtype);
    s->width = s->stacks / s->matrices * s->columns + 1;
    if (array_create(&s->sides, type, &(array_shape){2, {rows, s->width}}) != WPL_OK ||
        array_create(&s->probes, type, &(array_shape){1, {rows}}) != WPL_OK)
        return cli_fail_engine();
    arrange(s, call->inputs[1].data, false);
    make_probes(s, a);

    const wpl_lu_desc desc = {.n = s->n,
                              .a = {.buffer = op_upload(call, a)},
                              .permutation = op_allocate(call, rows * sizeof(uint32_t)),
                              .batches = s->matrices,
                              .type = s->type};
    wpl_lu(call->stream, &desc);
    if (substitute(call, &desc, &s->sides, s->width) != WPL_OK) return cli_fail_engine();
    replace_probes_by_residuals(s, a);
    if (substitute(call, &desc, &s->probes, 1) != WPL_OK) return cli_fail_engine();
    arrange(s, call->output.data, true);
    return judge_corrections(call, s);
}

static int solve(op_call *call) {
    const array_dtype dtype = call->inputs[0].type.dtype;
    systems s = {.type = (wpl_type)dtype};
    if (match_shapes(call, &s) != CLI_OK) return CLI_FAILED;
    const uint64_t room = wpl_device_get_info(call->device)->limits.storage_range;
    if (s.matrices && s.n * s.n * wpl_type_size(s.type) > room)
        return cli_fail("%s is too large to factor on this device, which binds at most %llu bytes. "
                        "If it is sparse and positive definite, use cg",
                        call->paths[0], (unsigned long long)room);
    if (array_create(&call->output, array_type_of(dtype), &s.result) != WPL_OK)
        return cli_fail_engine();
    const int status = s.matrices && call->output.count ? solve_systems(call, &s) : CLI_OK;
    array_free(&s.sides);
    array_free(&s.probes);
    return status;
}

const op_definition solve_ops[] = {{"solve", "A b", "x, where A x = b, by LU",
                                    .options = "precision", .prepare = op_system_prepare,
                                    .vulkan = solve},
                                   {0}};

const struct poptOption solve_op_options[] = {
    {"precision", 0, POPT_ARG_STRING, &op_system_precision, 0,
     "solve, cg: the type to compute in (default: the inputs')", "f32|f64"},
    POPT_TABLEEND};
