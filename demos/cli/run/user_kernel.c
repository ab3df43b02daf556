#include "user_kernel.h"

#include "loop_probe.comp.h"
#include "operand.h"

#include <stdlib.h>

static const char **defines, **include_dirs;

const struct poptOption user_kernel_options[] = {
    {"define", 'D', POPT_ARG_ARGV, &defines, 0, "define a macro", "NAME[=VALUE]"},
    {"include", 'I', POPT_ARG_ARGV, &include_dirs, 0, "look for includes here too", "FOLDER"},
    POPT_TABLEEND};

static wpl_result load_constants(const wpl_kernel *declared, const char **words, size_t count,
                                 operand *operands, wpl_arg *constants) {
    for (size_t i = 0; i < count; i++) {
        operand *given = &operands[i];
        constants[i] = wpl_no_arg();
        /* Other names are looked up later, since an array's length may depend on a constant. */
        if (!operand_parse(words[i], given) ||
            wpl_kernel_resolve(declared, given->name, &given->target) != WPL_OK ||
            given->target.parameter->kind != WPL_PARAMETER_CONSTANT)
            continue;
        WPL_TRY(operand_load(given, NULL));
        constants[i] = operand_argument(given, WPL_FILTER_DEFAULT, WPL_WRAP_CLAMP);
    }
    return WPL_OK;
}

static void print_line(const char *message, void *user) {
    (void)user;
    puts(message);
}

wpl_kernel_desc user_kernel_desc(const char *path) {
    return (wpl_kernel_desc){.path = path,
                             .defines = defines,
                             .include_dirs = include_dirs,
                             .reflect_only = true,
                             .on_message = print_line};
}

wpl_kernel *user_kernel_create(wpl_kernel_desc desc, const char **words, size_t count) {
    wpl_device *device = cli_device();
    wpl_kernel_desc plain = desc;
    plain.reflect_only = true;
    wpl_kernel *declared = device ? wpl_kernel_create(device, &plain) : NULL, *kernel = NULL;
    if (!declared) return NULL;

    operand *operands = calloc(count + 1, sizeof *operands);
    wpl_arg *constants = calloc(count + 1, sizeof *constants);
    desc.constants = constants;
    desc.constant_count = count;
    if (!operands || !constants)
        wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    else if (load_constants(declared, words, count, operands, constants) == WPL_OK)
        kernel = wpl_kernel_create(device, &desc);
    for (size_t i = 0; operands && i < count; i++) operand_free(&operands[i]);
    free(operands);
    free(constants);
    wpl_kernel_destroy(declared);
    return kernel;
}

void warn_of_cut_loops(wpl_device *device) {
    enum { TURNS = 100000 };
    static bool probed;
    /* A GPU guards against endless loops with a watchdog; only software counts their turns. */
    if (probed || wpl_device_get_info(device)->kind != WPL_DEVICE_SOFTWARE) return;
    probed = true;
    wpl_stream *stream = wpl_device_stream(device);
    wpl_kernel *probe = wpl_kernel_create(
        device, &(wpl_kernel_desc){.embedded = &loop_probe_kernel, .debug = WPL_DEBUG_OFF});
    uint32_t counted[2];
    wpl_buffer *buffer = wpl_buffer_create(device, &(wpl_buffer_desc){.size = sizeof counted});
    WPL_LAUNCH(stream, probe, wpl_threads(1), wpl_buf("Probe", buffer), wpl_u32("wanted", TURNS));
    if (wpl_read(stream, buffer, 0, counted, sizeof counted) == WPL_OK && counted[0] < TURNS)
        cli_note("warning: this driver cuts loops short: it ends them after %u iterations in all "
                 "for one thread, and the result of a kernel that needs more is wrong",
                 counted[0]);
    wpl_buffer_destroy(buffer);
    wpl_kernel_destroy(probe);
}
