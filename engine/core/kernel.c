/* A kernel is made in four steps: load the code, reflect it, check it, build its pipeline. */
#include "debug.h"
#include "pipeline.h"
#include "profile.h"
#include "reflect.h"
#include "watch.h"

#include <stdlib.h>

static const char *label_of(const wpl_kernel_desc *desc) {
    if (desc->label) return desc->label;
    if (desc->embedded && desc->embedded->label) return desc->embedded->label;
    if (!desc->path) return "kernel";
    const char *name = desc->path;
    for (const char *c = desc->path; *c; c++)
        if ((*c == '/' || *c == '\\') && c[1]) name = c + 1;
    return name;
}

wpl_result wpl_check_kernel_desc(const wpl_kernel_desc *desc) {
    if (!desc) return wpl_fail(WPL_ERROR_ARGUMENT, "the kernel's description is NULL");
    if (!!desc->path + !!desc->source + !!desc->spirv + !!desc->embedded != 1)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "a kernel needs exactly one of path, source, spirv and embedded");
    if (desc->watch && !desc->path && !desc->source)
        return wpl_fail(WPL_ERROR_ARGUMENT, "only a kernel from path or source has files to watch");
    if (desc->constant_count > 0 && !desc->constants)
        return wpl_fail(WPL_ERROR_ARGUMENT, "constant_count is set, but constants is NULL");
    for (size_t i = 0; i < desc->include_count; i++)
        if (!desc->includes || !desc->includes[i].name || !desc->includes[i].text)
            return wpl_fail(WPL_ERROR_ARGUMENT, "includes[%zu] lacks its name or its text", i);
    return WPL_OK;
}

static wpl_result build_from(wpl_device *device, const wpl_kernel_desc *desc, wpl_spirv *module,
                             wpl_program *program) {
    uint32_t constant_count = 0;
    wpl_constant *constants =
        wpl_heap_allocate(&module->heap, desc->constant_count * sizeof *constants);
    if (!constants) return WPL_ERROR_MEMORY;
    WPL_TRY(wpl_reflect(module, desc, program, constants, &constant_count));
    if (desc->reflect_only) return WPL_OK;
    if (program->debug) wpl_debug_attach(program);
    WPL_TRY(wpl_check_requirements(device, module));
    WPL_TRY(wpl_check_program_limits(device, program));
    return wpl_pipeline_create(device, desc, module, constants, constant_count, program);
}

static wpl_result build_program(wpl_kernel *kernel, const wpl_kernel_desc *desc,
                                wpl_program *program) {
    wpl_device *device = kernel->object.device;
    wpl_code code = {0};
    wpl_spirv module = {0};
    program->info.label = kernel->object.label;
    wpl_result result = wpl_load_code(device, desc, &code);
    if (result == WPL_OK) result = wpl_spirv_index(&module, code.words, code.word_count);
    if (result == WPL_OK && !desc->reflect_only)
        result = wpl_instrument(device, desc, &code, &module, program);
    if (result == WPL_OK) result = build_from(device, desc, &module, program);
    if (kernel->watch) wpl_watch_files(kernel->watch, &code.glsl);
    wpl_heap_free(&module.heap);
    wpl_code_free(&code);
    return result;
}

static void destroy_programs(wpl_device *device, const wpl_program *newest) {
    for (wpl_program *program = (wpl_program *)newest, *earlier; program; program = earlier) {
        earlier = (wpl_program *)program->earlier;
        wpl_pipeline_destroy(device, program);
        wpl_heap_free(&program->heap);
        free(program);
    }
}

static void destroy_kernel(wpl_object *object) {
    wpl_kernel *kernel = (wpl_kernel *)object;
    destroy_programs(object->device, kernel->program);
    wpl_watch_destroy(kernel->watch);
    free(kernel);
}

/* A compiler's message that starts with the kernel's own file needs no label before it. */
static void label_error(const wpl_kernel_desc *desc, const char *label, wpl_result result) {
    const char *message = wpl_last_error(), *file = desc->path ? desc->path : label;
    if (strncmp(message, file, strlen(file)) != 0 || message[strlen(file)] != ':')
        wpl_fail(result, "%s: %s", label, message);
}

wpl_result wpl_kernel_add_program(wpl_kernel *kernel, const wpl_kernel_desc *desc) {
    wpl_device *device = kernel->object.device;
    const double start = wpl_call_begin(device);
    wpl_program *program = wpl_allocate(sizeof *program);
    const wpl_result result = program ? build_program(kernel, desc, program) : WPL_ERROR_MEMORY;
    if (result == WPL_OK) {
        program->earlier = kernel->program;
        kernel->program = program;
    } else {
        label_error(desc, kernel->object.label, result);
        destroy_programs(device, program);
    }
    wpl_call_end(device, "compile", kernel->object.label, start);
    return result;
}

wpl_kernel *wpl_kernel_build(wpl_device *device, const wpl_kernel_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_kernel_desc(desc) != WPL_OK) return NULL;
    wpl_kernel *kernel = wpl_allocate(sizeof *kernel);
    if (!kernel) return NULL;
    wpl_object_init(&kernel->object, device, destroy_kernel, label_of(desc));
    atomic_init(&kernel->program, NULL);
    if (desc->watch) kernel->watch = wpl_watch_create(desc);
    if ((kernel->watch || !desc->watch) && wpl_kernel_add_program(kernel, desc) == WPL_OK)
        return kernel;
    destroy_kernel(&kernel->object);
    return NULL;
}

static wpl_result debug_level_from_environment(wpl_debug_level *level) {
    static const char *const names[] = {"", "off", "messages", "bounds"};
    char value[64] = "";
    wpl_get_environment("WARPLINE_DEBUG", value, sizeof value);
    for (*level = WPL_DEBUG_DEFAULT; *level < WPL_COUNT(names); ++*level)
        if (strcmp(value, names[*level]) == 0) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "WARPLINE_DEBUG is '%s'; it takes off, messages or bounds",
                    value);
}

/* The environment reaches a program's own kernels, and not those of the operations. */
wpl_kernel *wpl_kernel_create(wpl_device *device, const wpl_kernel_desc *desc) {
    if (wpl_check_device(device) != WPL_OK || wpl_check_kernel_desc(desc) != WPL_OK) return NULL;
    wpl_kernel_desc own = *desc;
    if (own.debug == WPL_DEBUG_DEFAULT && debug_level_from_environment(&own.debug) != WPL_OK)
        return NULL;
    own.unchecked &= own.debug != WPL_DEBUG_BOUNDS;
    return wpl_hand_out(wpl_kernel_build(device, &own));
}

wpl_listener wpl_listener_of(const wpl_device *device, const wpl_kernel_desc *desc) {
    return desc->on_message ? (wpl_listener){desc->on_message, desc->user}
                            : (wpl_listener){device->instance.on_message, device->instance.user};
}

void wpl_tell(wpl_listener listener, const char *format, ...) {
    char message[WPL_MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    if (listener.on_message) listener.on_message(message, listener.user);
}

void wpl_kernel_destroy(wpl_kernel *kernel) {
    if (kernel && !kernel->shared) wpl_take_back(kernel);
}

static const wpl_program *program_of(const wpl_kernel *kernel) {
    return atomic_load_explicit(&((wpl_kernel *)kernel)->program, memory_order_acquire);
}

const wpl_kernel_info *wpl_kernel_get_info(const wpl_kernel *kernel) {
    return kernel ? &program_of(kernel)->info : NULL;
}

wpl_result wpl_kernel_resolve(const wpl_kernel *kernel, const char *name, wpl_target *target) {
    if (!kernel) return wpl_fail_null("kernel");
    if (!target) return wpl_fail(WPL_ERROR_ARGUMENT, "'target' is NULL");
    const wpl_result result = wpl_resolve(program_of(kernel), name, target);
    if (result == WPL_OK) return WPL_OK;
    return wpl_fail(result, "%s: %s", kernel->object.label, wpl_last_error());
}
