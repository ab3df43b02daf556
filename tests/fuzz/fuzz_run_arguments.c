/* An argument of `warpline run`, against a kernel with every kind of parameter. The input is one
 * word, which is tried as --out and as NAME=NUMBERS; then, after a line break, a .npy file for that
 * name. No file that the word itself names is ever opened. */
#include "input.h"

#include "cli/run/numbers.h"
#include "cli/run/operand.h"

#include <stdlib.h>

enum { LARGEST_OUTPUT = 4096 };

static wpl_device *device;
static wpl_kernel *kernel;

static bool resolve(const char *word, operand *given) {
    return operand_parse(word, given) &&
           fuzz_accepted(wpl_kernel_resolve(kernel, given->name, &given->target));
}

static void load(operand given) {
    fuzz_accepted(operand_load(&given, device));
    operand_free(&given);
}

/* What is large but possible is left out: it would only measure the machine's memory. */
static void create(operand given, const result_file *result) {
    const uint64_t count = array_shape_count(&result->shape);
    given.text = NULL;
    if (operand_is_resource(&given.target) && (count <= LARGEST_OUTPUT || count > (1ULL << 62)))
        fuzz_accepted(operand_create(&given, result, device));
    operand_free(&given);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!device) {
        device = wpl_device_open(NULL);
        kernel = wpl_kernel_create(device,
                                   &(wpl_kernel_desc){.path = FUZZ_KERNEL, .reflect_only = true});
        fuzz_require(kernel, "a device and a kernel");
    }
    const uint8_t *file = memchr(data, '\n', size);
    char *word = fuzz_text(data, file ? (size_t)(file - data) : size);
    operand given;
    result_file result;
    const bool is_result = fuzz_accepted(result_file_parse(word, &result));
    if (resolve(word, &given)) {
        if (is_result) create(given, &result);
        if (given.target.layout && given.target.layout->type != WPL_ADDRESS &&
            numbers_start(given.text))
            load(given);
        if (file) given.text = fuzz_file("a.npy", file + 1, (size_t)(data + size - file - 1));
        if (file) load(given);
    }
    fuzz_require(wpl_wait(wpl_device_stream(device)) == WPL_OK, "a stream that still works");
    free(word);
    return 0;
}
