/* Which bytes a strided matrix covers, and whether two have any in common.
 *
 * Blocks of one larger matrix interleave without touching, so their spans do not tell. They touch
 * if some whole numbers of their row and batch strides bridge the distance between them. The search
 * for those goes from the longest stride down, and where the two share their strides, as blocks
 * do, it has at most two candidates at each. */
#include "gemm.h"

enum { STRIDES = 4 };

/* Steps of `stride` bytes, from none to `most`. */
typedef struct steps {
    int64_t stride, most;
} steps;

static uint64_t add_steps(uint64_t total, uint64_t count, uint64_t stride) {
    return stride && count > (UINT64_MAX - total) / stride ? UINT64_MAX : total + count * stride;
}

uint64_t gemm_span(const uint64_t size[GEMM_AXES], const gemm_matrix *matrix) {
    if (size[matrix->down] == 0 || size[matrix->across] == 0) return 0;
    const uint64_t one =
        add_steps(size[matrix->across], size[matrix->down] - 1, matrix->row_stride);
    return add_steps(one, size[GEMM_BATCH] - 1, matrix->batch_stride);
}

/* Keeps the list in falling order, with each stride once. */
static void insert(steps list[STRIDES], uint64_t stride, uint64_t count) {
    if (stride == 0 || count == 1) return;
    steps item = {(int64_t)stride, (int64_t)count - 1};
    for (int i = 0; i < STRIDES && item.stride; i++) {
        if (list[i].stride == item.stride) {
            list[i].most += item.most;
            return;
        }
        if (list[i].stride < item.stride) {
            const steps shorter = list[i];
            list[i] = item;
            item = shorter;
        }
    }
}

/* Whether some steps add up to between `low` and `high`. */
static bool reaches(const steps *list, int count, int64_t low, int64_t high) {
    if (count == 0 || list->stride == 0) return low <= 0 && high >= 0;
    int64_t rest = 0;
    for (int i = 1; i < count; i++) rest += list[i].stride * list[i].most;
    const int64_t fewest = WPL_MAX(low - rest + list->stride - 1, 0) / list->stride;
    for (int64_t taken = fewest; taken <= list->most && taken * list->stride <= high; taken++)
        if (reaches(list + 1, count - 1, low - taken * list->stride, high - taken * list->stride))
            return true;
    return false;
}

/* `distance` is in bytes, from the start of a's buffer to that of b's. */
static bool touch(const uint64_t a_size[GEMM_AXES], const gemm_matrix *a,
                  const uint64_t b_size[GEMM_AXES], const gemm_matrix *b, int64_t distance) {
    const uint64_t a_value = wpl_type_size(a->type), b_value = wpl_type_size(b->type);
    steps list[STRIDES] = {{0, 0}};
    insert(list, a->row_stride * a_value, a_size[a->down]);
    insert(list, a->batch_stride * a_value, a_size[GEMM_BATCH]);
    insert(list, b->row_stride * b_value, b_size[b->down]);
    insert(list, b->batch_stride * b_value, b_size[GEMM_BATCH]);
    /* Steps go forwards from a's first byte and backwards from b's last. */
    const int64_t gap = distance + (int64_t)((b->offset + gemm_span(b_size, b)) * b_value) - 1 -
                        (int64_t)(a->offset * a_value);
    const uint64_t slack = a_size[a->across] * a_value - 1 + b_size[b->across] * b_value - 1;
    return reaches(list, STRIDES, gap - (int64_t)slack, gap);
}

bool gemm_overlap(const uint64_t size[GEMM_AXES], const gemm_matrix *a, const gemm_matrix *b) {
    int64_t distance;
    return gemm_span(size, a) && gemm_span(size, b) &&
           wpl_buffers_distance(a->buffer, b->buffer, &distance) &&
           touch(size, a, size, b, distance);
}

bool gemm_batches_overlap(const uint64_t size[GEMM_AXES], const gemm_matrix *matrix) {
    if (size[GEMM_BATCH] == 1 || gemm_span(size, matrix) == 0) return false;
    const uint64_t first[GEMM_AXES] = {size[GEMM_M], size[GEMM_N], size[GEMM_K], 1};
    const uint64_t rest[GEMM_AXES] = {size[GEMM_M], size[GEMM_N], size[GEMM_K],
                                      size[GEMM_BATCH] - 1};
    return touch(first, matrix, rest, matrix,
                 (int64_t)(matrix->batch_stride * wpl_type_size(matrix->type)));
}
