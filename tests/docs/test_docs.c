/* Runs every code block of the README and the manual. */
#include "blocks.h"

static wpl_result failure;

const char *doc_block_failed(void) {
    failure = wpl_last_result();
    return (wpl_last_error)();
}

wpl_kernel *doc_block_made(wpl_kernel *kernel) {
    if (!kernel) doc_block_failed();
    return kernel;
}

static wpl_arg zeros_for(const wpl_parameter *parameter) {
    enum { ELEMENT_BYTES = 1 << 16, SIDE = 4 };
    const char *name = parameter->name;
    if (parameter->kind == WPL_PARAMETER_SAMPLER)
        return wpl_sampler(name, WPL_FILTER_NEAREST, WPL_WRAP_CLAMP);
    if (parameter->kind == WPL_PARAMETER_CONSTANT || strcmp(name, "wpl_debug") == 0)
        return wpl_no_arg();
    const size_t size = parameter->layout ? parameter->layout->size : 0;
    if (parameter->kind == WPL_PARAMETER_STORAGE_BUFFER)
        return wpl_buf(name, device_array(NULL, size + ELEMENT_BYTES));
    if (parameter->layout) return wpl_bytes(name, host_array(size), size);
    wpl_image_desc image = {SIDE, SIDE, parameter->dimensions == 3 ? SIDE : 0,
                            .format = parameter->format};
    if (image.format == WPL_FORMAT_ANY) image.format = WPL_FORMAT_RGBA8;
    return wpl_img(name, wpl_image_create(gpu, &image));
}

static void ignore(const char *message, void *user) { (void)message, (void)user; }

static void run_one_group(const char *path) {
    wpl_kernel *kernel =
        wpl_kernel_create(gpu, &(wpl_kernel_desc){.path = path, .on_message = ignore});
    if (!kernel) return;
    const wpl_kernel_info *info = wpl_kernel_get_info(kernel);
    wpl_arg *args = host_array(info->parameter_count * sizeof *args);
    for (uint32_t i = 0; i < info->parameter_count; i++) args[i] = zeros_for(&info->parameters[i]);
    wpl_launch(stream, kernel, wpl_groups(1), args, info->parameter_count);
}

static void run_block(void **state) {
    const doc_block *block = *state;
    failure = WPL_OK;
    if (block->run)
        assert_int_equal(block->run(), 0);
    else
        run_one_group(block->kernel);
    const wpl_result result = failure != WPL_OK ? failure : wpl_wait(stream);
    if (result == WPL_ERROR_UNSUPPORTED ||
        (result == WPL_ERROR_LIMIT && gpu_info->minimum_profile)) {
        wpl_stream_clear_error(stream);
        skip();
    }
    assert_ok(result);
}

int main(void) {
    struct CMUnitTest *tests = calloc(doc_block_count, sizeof *tests);
    if (!tests) return 1;
    for (size_t i = 0; i < doc_block_count; i++)
        tests[i] = (struct CMUnitTest){doc_blocks[i].place, run_block, NULL, gpu_after_test,
                                       (void *)&doc_blocks[i]};
    const int failed = _cmocka_run_group_tests("docs", tests, doc_block_count, gpu_open, NULL);
    free(tests);
    return failed + gpu_close();
}
