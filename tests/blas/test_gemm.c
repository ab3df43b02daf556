/* wpl_gemm and wpl_gemv against OpenBLAS. */
#include "values.h"

#include <cblas.h>

typedef struct product {
    uint64_t m, n, k;
    const char *transposes; /* of A, B and C, as 'n' or 't'; default: "nnn" */
    uint64_t padding;       /* values before each matrix and after each row and batch */
    uint64_t batches;
    double beta;
    wpl_type type;
    bool f32_output, broadcast;
    uint32_t tile, parts; /* forced */
    bool align;           /* copies unaligned inputs, however small */
    target where;
} product;

typedef struct operand {
    wpl_matrix matrix;
    values array;
} operand;

static operand make_operand(const product *p, int side, uint64_t rows, uint64_t columns) {
    const bool transposed = p->transposes && p->transposes[side] == 't';
    wpl_matrix matrix = {.offset = p->padding,
                         .row_stride = (transposed ? rows : columns) + p->padding,
                         .transposed = transposed,
                         .broadcast = p->broadcast && side == 1};
    matrix.batch_stride = matrix.row_stride * (transposed ? columns : rows) + p->padding;
    const uint64_t batches = p->batches && !matrix.broadcast ? p->batches : 1;
    const values array = random_values(side == 2 && p->f32_output ? WPL_F32 : p->type,
                                       matrix.offset + batches * matrix.batch_stride,
                                       2 * p->padding, (uint64_t)side + p->m);
    matrix.buffer = array.buffer;
    return (operand){matrix, array};
}

static double *batch_of(const operand *x, uint64_t batch) {
    return x->array.host + x->matrix.offset +
           (x->matrix.broadcast ? 0 : batch * x->matrix.batch_stride);
}

static void multiply_on_host(const wpl_gemm_desc *desc, const operand *a, const operand *b,
                             const operand *c) {
    const bool by_columns = c->matrix.transposed;
    for (uint64_t batch = 0; batch < desc->batches || batch == 0; batch++)
        cblas_dgemm(by_columns ? CblasColMajor : CblasRowMajor,
                    a->matrix.transposed != by_columns ? CblasTrans : CblasNoTrans,
                    b->matrix.transposed != by_columns ? CblasTrans : CblasNoTrans, (int)desc->m,
                    (int)desc->n, (int)desc->k, desc->alpha, batch_of(a, batch),
                    (int)a->matrix.row_stride, batch_of(b, batch), (int)b->matrix.row_stride,
                    desc->beta, batch_of(c, batch), (int)c->matrix.row_stride);
}

static double tolerance(wpl_type type, uint64_t k) {
    return real_epsilon(type == WPL_F64 ? WPL_F64 : WPL_F32) * (double)(k + 8);
}

static void check(product p) {
    const operand a = make_operand(&p, 0, p.m, p.k), b = make_operand(&p, 1, p.k, p.n);
    const operand c = make_operand(&p, 2, p.m, p.n);
    if (p.beta == 0) poison(&c.array);
    const wpl_gemm_desc desc = {p.m,      p.n,      p.k,       -0.75,  p.beta,      a.matrix,
                                b.matrix, c.matrix, p.batches, p.type, p.f32_output};
    assert_ok(wpl_set_tuned(gpu, "gemm_tile", p.tile));
    assert_ok(wpl_set_tuned(gpu, "gemm_parts", p.parts));
    assert_ok(wpl_set_tuned(gpu, "gemm_align_uses", p.align ? 1 : 1000));
    assert_ok(wpl_wait(stream));
    wpl_stream *recorder = target_begin(p.where);
    wpl_gemm(recorder, &desc);
    assert_ok(target_run(p.where, recorder));
    assert_ok(wpl_set_tuned(gpu, "gemm_tile", 0));
    assert_ok(wpl_set_tuned(gpu, "gemm_parts", 0));
    multiply_on_host(&desc, &a, &b, &c);
    assert_values(&c.array, tolerance(p.type, p.k));
}

TEST(multiplies_aligned_matrices) {
    check((product){.m = 132, .n = 68, .k = 44});
    check((product){.m = 132, .n = 68, .k = 44, .transposes = "ttn", .padding = 4, .beta = 2});
    check((product){.m = 68, .n = 132, .k = 44, .transposes = "ttt", .padding = 8, .batches = 2});
}

TEST(aligns_inputs_first) {
    check((product){
        .m = 131, .n = 68, .k = 45, .padding = 1, .batches = 2, .broadcast = true, .align = true});
    check((product){.m = 131, .n = 68, .k = 45, .transposes = "ttn", .padding = 3, .align = true});
}

/* On a CPU few kernels must serve, since each is compiled anew: there the tile stays the same. */
TEST(multiplies_any_shape_in_any_layout) {
    static const uint64_t sides[] = {2, 3, 7, 17, 31, 61, 67, 131, 257};
    static const char *const transposes[] = {"nnn", "ntn", "tnn", "ttn",
                                             "nnt", "ntt", "tnt", "ttt"};
    for (uint64_t i = 0; i < 32; i++)
        check((product){.m = sides[random_u32(1, i) % WPL_COUNT(sides)],
                        .n = sides[random_u32(2, i) % WPL_COUNT(sides)],
                        .k = sides[random_u32(3, i) % WPL_COUNT(sides)],
                        .transposes = transposes[i % 8],
                        .padding = random_u32(4, i) % 4,
                        .batches = random_u32(5, i) % 3,
                        .beta = random_u32(6, i) % 3,
                        .broadcast = random_u32(7, i) % 2,
                        .tile = on_hardware() ? 0 : UINT32_MAX,
                        .parts = random_u32(8, i) % 3,
                        .where = (target)(i % TARGET_COUNT)});
}

TEST(multiplies_with_every_tile) {
    if (!on_hardware()) skip();
    for (uint32_t tile = 1; tile <= 12; tile++) {
        check((product){.m = 300, .n = 260, .k = 100, .beta = 1, .tile = tile});
        check((product){.m = 301, .n = 259, .k = 99, .transposes = "ttn", .tile = tile});
    }
}

TEST(multiplies_vectors) {
    check((product){.m = 37, .n = 1, .k = 1031, .padding = 3, .beta = 1, .batches = 2});
    check((product){.m = 1, .n = 1, .k = 1031, .parts = 2});
    check((product){.m = 1, .n = 1031, .k = 37, .padding = 1, .where = IN_GRAPH});
    check((product){.m = 1, .n = 1, .k = 1});
    check((product){.m = 3, .n = 1, .k = 70000, .parts = 40, .where = IN_HOST_COMMANDS});
    check((product){.m = 200, .n = 1, .k = 300, .transposes = "tnn", .beta = -1});
}

TEST(gemv_multiplies) {
    enum { M = 200, N = 300 };
    const values a = random_values(WPL_F32, M * N, 0, 1), x = random_values(WPL_F32, N, 0, 2);
    const values y = random_values(WPL_F32, M, 0, 3);
    const wpl_matrix stored = {.buffer = a.buffer, .transposed = true};
    assert_ok(wpl_gemv(stream, &(wpl_gemv_desc){M, N, 2, 3, stored, x.buffer, y.buffer, WPL_F32}));
    cblas_dgemv(CblasColMajor, CblasNoTrans, M, N, 2, a.host, M, x.host, 1, 3, y.host, 1);
    assert_values(&y, tolerance(WPL_F32, N));
    assert_fails(
        wpl_gemv(stream, &(wpl_gemv_desc){M, N, 2, 3, stored, x.buffer, x.buffer, WPL_F32}),
        WPL_ERROR_ARGUMENT, "y overlaps x");
}

TEST(sums_past_the_loop_cap) {
    check((product){.m = 3, .n = 5, .k = 70000, .beta = 2, .tile = UINT32_MAX});
    check((product){.m = 3, .n = 5, .k = 70000, .beta = 2, .tile = UINT32_MAX, .parts = 1});
}

TEST(takes_more_batches_than_a_grid_has) {
    check((product){.m = 2, .n = 1, .k = 1, .batches = 70000});
}

TEST(stays_under_the_work_limit) {
    const uint32_t usual = (uint32_t)(wpl_work_limit(gpu) / 1e9);
    const uint64_t before = wpl_device_get_stats(gpu).launches;
    assert_ok(wpl_set_tuned(gpu, "work_limit", 0));
    check((product){
        .m = 259, .n = 5, .k = 515, .beta = 2, .batches = 2, .tile = UINT32_MAX, .parts = 1});
    assert_ok(wpl_set_tuned(gpu, "work_limit", usual));
    assert_true(wpl_device_get_stats(gpu).launches - before >= 12);
}

/* Each of many pieces copies its inputs. A capture takes scratch afresh, and need not be run. */
TEST(pieces_share_their_scratch_memory) {
    enum { SIDE = 1025, BYTES = SIDE * SIDE * sizeof(float) };
    wpl_buffer *a = device_array(NULL, BYTES), *c = device_array(NULL, BYTES);
    const uint32_t usual = (uint32_t)(wpl_work_limit(gpu) / 1e9);
    assert_ok(wpl_set_tuned(gpu, "work_limit", 0));
    assert_ok(wpl_set_tuned(gpu, "gemm_align_uses", 1));
    assert_ok(wpl_wait(stream));
    const uint64_t before = wpl_device_get_stats(gpu).buffer_memory;
    wpl_stream *capture = wpl_graph_begin(gpu);
    assert_ok(wpl_gemm(capture, &(wpl_gemm_desc){SIDE, SIDE, SIDE, 1, .a.buffer = a, .b.buffer = a,
                                                 .c.buffer = c}));
    const uint64_t taken = wpl_device_get_stats(gpu).buffer_memory - before;
    wpl_graph_destroy(wpl_graph_end(capture));
    assert_ok(wpl_set_tuned(gpu, "work_limit", usual));
    assert_in_range(taken, 1, 2 * BYTES);
}

TEST(multiplies_f64) {
    need_feature(WPL_FEATURE_F64);
    check((product){.m = 66, .n = 34, .k = 90, .beta = 1, .type = WPL_F64, .parts = 2});
    check((product){.m = 67, .n = 35, .k = 21, .transposes = "ttn", .type = WPL_F64});
    check((product){.m = 67, .n = 1, .k = 300, .type = WPL_F64});
    if (on_hardware()) check((product){.m = 1500, .n = 1400, .k = 50, .type = WPL_F64});
}

TEST(multiplies_f16) {
    need_feature(WPL_FEATURE_STORAGE_16);
    check((product){
        .m = 132, .n = 264, .k = 100, .beta = 1, .type = WPL_F16, .batches = 2, .broadcast = true});
    check((product){.m = 131,
                    .n = 67,
                    .k = 77,
                    .transposes = "ttn",
                    .padding = 1,
                    .type = WPL_F16,
                    .f32_output = true,
                    .parts = 2});
    check((product){.m = 3, .n = 5, .k = 40001, .transposes = "ttn", .type = WPL_F16, .parts = 1});
    check((product){.m = 1, .n = 67, .k = 77, .type = WPL_F16});
    for (uint32_t tile = 1; tile <= (on_hardware() ? 7 : 1); tile++)
        check((product){.m = 133,
                        .n = 267,
                        .k = 77,
                        .transposes = tile % 2 ? "ttn" : "nnn",
                        .type = WPL_F16,
                        .tile = on_hardware() ? tile : 0,
                        .align = true});
}

/* Tile 1 repacks its inputs and tile 2 does not. Both take a long sum's slabs out of order. */
TEST(multiplies_f16_on_matrix_units) {
    if (gpu_info->matrix_shape_count == 0) skip();
    static const uint64_t depths[] = {1, 64, 288, 320, 1009};
    for (uint32_t i = 0; i < 2 * WPL_COUNT(depths); i++) {
        const bool odd = i / 2 % 2 == 0;
        check((product){.m = odd ? 261 : 256,
                        .n = odd ? 515 : 264,
                        .k = depths[i / 2],
                        .transposes = odd ? "ttn" : "nnn",
                        .padding = odd ? 1 : 8,
                        .batches = odd ? 2 : 1,
                        .beta = odd,
                        .type = WPL_F16,
                        .f32_output = odd,
                        .broadcast = i == 8,
                        .tile = 1 + i % 2,
                        .parts = i < 4 ? 2 : 1,
                        .where = (target)(i % TARGET_COUNT)});
    }
    check((product){
        .m = 70, .n = 70, .k = 1500, .transposes = "ntt", .type = WPL_F16, .tile = 1, .parts = 3});
}

TEST(a_graph_can_change_the_factors) {
    const values a = random_values(WPL_F32, 3 * 90, 0, 1), c = random_values(WPL_F32, 9, 0, 2);
    assert_ok(wpl_set_tuned(gpu, "gemm_parts", 2));
    wpl_stream *capture = wpl_graph_begin(gpu);
    wpl_gemm(capture, &(wpl_gemm_desc){.m = 3,
                                       .n = 3,
                                       .k = 90,
                                       .alpha = 1,
                                       .a.buffer = a.buffer,
                                       .b.buffer = a.buffer,
                                       .c.buffer = c.buffer});
    wpl_graph *graph = wpl_graph_end(capture);
    assert_ok(wpl_set_tuned(gpu, "gemm_parts", 0));
    assert_ok(wpl_graph_set(graph, wpl_f32("gemm/alpha", 2)));
    assert_ok(wpl_graph_set(graph, wpl_f32("gemm/beta", 3)));
    assert_ok(wpl_replay(stream, graph));
    wpl_graph_destroy(graph);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 3, 3, 90, 2, a.host, 90, a.host, 3, 3,
                c.host, 3);
    assert_values(&c, tolerance(WPL_F32, 90));
}

TEST(leaves_inputs_unread_without_alpha_or_depth) {
    const values a = random_values(WPL_F32, 15, 0, 1), c = random_values(WPL_F32, 9, 0, 2);
    poison(&a);
    assert_ok(wpl_set_tuned(gpu, "gemm_tile", UINT32_MAX));
    assert_ok(wpl_gemm(stream, &(wpl_gemm_desc){.m = 3,
                                                .n = 3,
                                                .k = 5,
                                                .beta = 2,
                                                .a.buffer = a.buffer,
                                                .b.buffer = a.buffer,
                                                .c.buffer = c.buffer}));
    cblas_dscal(9, 2, c.host, 1);
    assert_values(&c, 0);
    assert_ok(wpl_gemm(stream, &(wpl_gemm_desc){.m = 3, .n = 3, .alpha = 1, .c.buffer = c.buffer}));
    memset(c.host, 0, 9 * sizeof *c.host);
    assert_values(&c, 0);
    assert_ok(wpl_gemm(stream, &(wpl_gemm_desc){.alpha = 1}));
}

/* The update that follows a panel of an LU factorization. */
TEST(updates_a_block_from_its_neighbours) {
    enum { N = 50, PANEL = 7, REST = N - PANEL, BELOW = PANEL * N };
    const values all = random_values(WPL_F32, N * N, 0, 1);
    wpl_gemm_desc desc = {
        .m = REST,
        .n = REST,
        .k = PANEL,
        .alpha = -1,
        .beta = 1,
        .a = {.buffer = slice_of(all.buffer, BELOW * sizeof(float), WPL_WHOLE), .row_stride = N},
        .b = {.buffer = all.buffer, .offset = PANEL, .row_stride = N},
        .c = {.buffer = all.buffer, .offset = BELOW + PANEL, .row_stride = N}};
    assert_ok(wpl_gemm(stream, &desc));
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, REST, REST, PANEL, -1, all.host + BELOW,
                N, all.host + PANEL, N, 1, all.host + BELOW + PANEL, N);
    assert_values(&all, tolerance(WPL_F32, PANEL));
    desc.c.offset--;
    assert_fails(wpl_gemm(stream, &desc), WPL_ERROR_ARGUMENT, "c overlaps a");
}

/* Marks a matrix's values, and tells whether any was marked before. */
static bool mark(bool *taken, const wpl_matrix *matrix, uint64_t side, uint64_t batches) {
    bool again = false;
    for (uint64_t i = 0; i < batches * side * side; i++) {
        bool *value = &taken[matrix->offset + i / (side * side) * matrix->batch_stride +
                             i / side % side * matrix->row_stride + i % side];
        again |= *value;
        *value = true;
    }
    return again;
}

TEST(refuses_exactly_the_outputs_that_overlap) {
    enum { SIDE = 3, ROOM = 128 };
    wpl_buffer *both = device_array(NULL, ROOM * sizeof(float));
    wpl_buffer *other = device_array(NULL, ROOM * sizeof(float));
    for (uint64_t i = 0; i < 400; i++) {
        wpl_matrix matrices[2];
        for (uint64_t j = 0; j < 2; j++)
            matrices[j] = (wpl_matrix){.buffer = both,
                                       .offset = random_u32(j, i) % 30,
                                       .row_stride = SIDE + random_u32(j + 2, i) % 12,
                                       .batch_stride = 1 + random_u32(j + 4, i) % 30};
        const wpl_gemm_desc desc = {.m = SIDE,
                                    .n = SIDE,
                                    .k = SIDE,
                                    .alpha = 1,
                                    .a = matrices[0],
                                    .b.buffer = other,
                                    .c = matrices[1],
                                    .batches = 1 + i % 3};
        bool taken[ROOM] = {false};
        mark(taken, &desc.a, SIDE, desc.batches);
        if (mark(taken, &desc.c, SIDE, desc.batches))
            assert_fails(wpl_gemm(stream, &desc), WPL_ERROR_ARGUMENT, "overlap");
        else
            assert_ok(wpl_gemm(stream, &desc));
    }
}

/* Three blocks side by side in a matrix whose rows are so long that no binding holds three. */
TEST(multiplies_across_bindings) {
    enum { SIDE = 3, ROW = 3 * SIDE };
    const uint64_t stride = gpu_info->limits.storage_range / sizeof(float) / 2;
    if (stride > 1 << 24) skip();
    const values rows = random_values(WPL_F32, SIDE * ROW, 0, 1);
    wpl_buffer *wide = wpl_buffer_create(
        gpu, &(wpl_buffer_desc){.size = (2 * stride + ROW) * sizeof(float), .uninitialized = true});
    for (uint64_t i = 0; i < SIDE; i++)
        wpl_copy(stream, wide, i * stride * sizeof(float), rows.buffer, i * ROW * sizeof(float),
                 ROW * sizeof(float));
    wpl_gemm(stream,
             &(wpl_gemm_desc){.m = SIDE,
                              .n = SIDE,
                              .k = SIDE,
                              .alpha = 2,
                              .beta = 3,
                              .a = {.buffer = wide, .row_stride = stride},
                              .b = {.buffer = wide, .offset = SIDE, .row_stride = stride},
                              .c = {.buffer = wide, .offset = 2 * SIDE, .row_stride = stride}});
    for (uint64_t i = 0; i < SIDE; i++)
        wpl_copy(stream, rows.buffer, i * ROW * sizeof(float), wide, i * stride * sizeof(float),
                 ROW * sizeof(float));
    wpl_buffer_destroy(wide);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 2, rows.host, ROW,
                rows.host + SIDE, ROW, 3, rows.host + 2 * SIDE, ROW);
    assert_values(&rows, tolerance(WPL_F32, SIDE));
}

#define assert_refused(change, code, text)                                                         \
    do {                                                                                           \
        wpl_gemm_desc desc = good;                                                                 \
        change;                                                                                    \
        assert_fails(wpl_gemm(stream, &desc), code, text);                                         \
    } while (0)

TEST(names_each_misuse) {
    wpl_buffer *input = device_array(NULL, 72), *output = device_array(NULL, 72);
    const wpl_gemm_desc good = {.m = 3,
                                .n = 3,
                                .k = 3,
                                .alpha = 1,
                                .a.buffer = input,
                                .b.buffer = input,
                                .c.buffer = output};
    assert_fails(wpl_gemm(stream, NULL), WPL_ERROR_ARGUMENT, "description is NULL");
    assert_refused(desc.alpha = 0, WPL_ERROR_ARGUMENT, "set alpha to 1");
    assert_refused(desc.type = WPL_I32, WPL_ERROR_ARGUMENT, "f16, f32 or f64, not i32");
    assert_refused(desc.a.row_stride = 2, WPL_ERROR_ARGUMENT, "a.row_stride is 2");
    assert_refused(desc.b.offset = 10, WPL_ERROR_ARGUMENT, "b");
    assert_refused(desc.b.offset = UINT64_MAX, WPL_ERROR_ARGUMENT, "b");
    assert_refused(desc.a.row_stride = (uint64_t)1 << 63, WPL_ERROR_ARGUMENT, "a");
    assert_refused(desc.c.buffer = input, WPL_ERROR_ARGUMENT, "c overlaps a");
    assert_refused((desc.batches = 2, desc.c.broadcast = true), WPL_ERROR_ARGUMENT, "batches of c");
    assert_refused((desc.type = WPL_F64, desc.f32_output = true), WPL_ERROR_ARGUMENT, "is for f16");
    if (!gpu_info->has[WPL_FEATURE_F64])
        assert_refused(desc.type = WPL_F64, WPL_ERROR_UNSUPPORTED, "no f64");
    if (!gpu_info->has[WPL_FEATURE_STORAGE_16])
        assert_refused(desc.type = WPL_F16, WPL_ERROR_UNSUPPORTED, "no f16");
}

GPU_MAIN(GPU_TEST(multiplies_aligned_matrices), GPU_TEST(aligns_inputs_first),
         GPU_TEST(multiplies_any_shape_in_any_layout), GPU_TEST(multiplies_with_every_tile),
         GPU_TEST(multiplies_vectors), GPU_TEST(gemv_multiplies), GPU_TEST(sums_past_the_loop_cap),
         GPU_TEST(takes_more_batches_than_a_grid_has), GPU_TEST(stays_under_the_work_limit),
         GPU_TEST(pieces_share_their_scratch_memory), GPU_TEST(multiplies_f64),
         GPU_TEST(multiplies_f16), GPU_TEST(multiplies_f16_on_matrix_units),
         GPU_TEST(a_graph_can_change_the_factors),
         GPU_TEST(leaves_inputs_unread_without_alpha_or_depth),
         GPU_TEST(updates_a_block_from_its_neighbours),
         GPU_TEST(refuses_exactly_the_outputs_that_overlap), GPU_TEST(multiplies_across_bindings),
         GPU_TEST(names_each_misuse))
