#include "support/trials.h"

/* Where `rows` is not the capacity, it is given on the device. */
static void check_transpose(trial *t, wpl_type type, uint32_t batch, uint32_t capacity,
                            uint32_t rows, uint32_t columns) {
    const uint32_t size = wpl_type_size(type), total = batch * capacity * columns;
    const uint64_t *x = random_elements(type, total, t->seed, true), on_device = rows;
    const wpl_transpose_desc desc = {
        .input = trial_array(t, x, total, size),
        .output = trial_array(t, NULL, total, size),
        .type = type,
        .rows = capacity,
        .columns = columns,
        .batches = batch,
        .rows_from = rows == capacity ? NULL : trial_array(t, &on_device, 1, 4)};
    if (rows > capacity) rows = capacity;
    uint64_t *expected = host_array(total * sizeof *expected);
    for (uint32_t i = 0, area = rows * columns; i < batch * area; i++)
        expected[i - i % area + i % columns * rows + i % area / columns] = x[i];
    wpl_stream *recorder = target_begin(t->where);
    wpl_transpose(recorder, &desc);
    assert_ok(target_run(t->where, recorder));
    assert_elements(t, desc.output, expected, batch * rows * columns, type);
}

TEST(transposes_matrices_of_every_shape) {
    static const struct {
        wpl_type type;
        uint32_t batch, capacity, rows, columns;
    } cases[] = {{WPL_F32, 1, 0, 0, 5},     {WPL_F32, 1, 5, 5, 0},       {WPL_F32, 1, 128, 128, 64},
                 {WPL_U32, 3, 67, 67, 131}, {WPL_I32, 2, 200, 77, 65},   {WPL_I32, 1, 70, 1000, 70},
                 {WPL_F32, 1, 70, 0, 70},   {WPL_F32, 1, 5001, 5001, 3}, {WPL_F32, 1, 1, 1, 5001},
                 {WPL_U32, 500, 3, 3, 2},   {WPL_F64, 2, 100, 100, 45}};
    for (uint32_t k = 0; k < WPL_COUNT(cases); k++) {
        trial t = {.seed = k, .where = (target)(k % TARGET_COUNT)};
        check_transpose(&t, cases[k].type, cases[k].batch, cases[k].capacity, cases[k].rows,
                        cases[k].columns);
    }
}

TEST(refuses_misuse) {
    wpl_buffer *x = device_array(NULL, 64), *y = device_array(NULL, 60);
#define REFUSED(code, text, ...)                                                                   \
    assert_fails(wpl_transpose(stream, &(wpl_transpose_desc){.input = x, __VA_ARGS__}),            \
                 WPL_ERROR_##code, text)
    REFUSED(ARGUMENT, "input", .output = y, .rows = 2, .columns = 3, .batches = 3);
    REFUSED(ARGUMENT, "output", .output = y, .rows = 4, .columns = 4);
    REFUSED(ARGUMENT, "overlaps the input", .output = x, .rows = 4, .columns = 4);
    REFUSED(ARGUMENT, "is u8", .output = y, .type = WPL_U8);
    REFUSED(ARGUMENT, "rows_from", .output = y, .rows_from = slice_of(x, 0, 0));
    REFUSED(LIMIT, "maxStorageBufferRange", .output = y, .rows = 1ULL << 32, .columns = 1ULL << 32);
}

GPU_MAIN(GPU_TEST(transposes_matrices_of_every_shape), GPU_TEST(refuses_misuse))
