#include "scene_legacy.h"

#include "pack_pixels.comp.h"

#include <stdio.h>
#include <stdlib.h>

static const wpl_include texts[] = {
#define TEXT(name, text) {name, text},
#include "scene_glsl.texts"
#undef TEXT
};

const char *scene_text(const char *file) {
    for (size_t i = 0; i < WPL_COUNT(texts); i++)
        if (strcmp(texts[i].name, file) == 0) return texts[i].text;
    return "#error there is no such file\n";
}

static void *allocate(wpl_stream *stream, size_t size) {
    void *memory = malloc(size + 1);
    if (!memory) wpl_stream_fail(stream, WPL_ERROR_MEMORY, "out of host memory");
    return memory;
}

void scene_check_legacy(wpl_stream *stream, lgl_context *gl) {
    if (lgl_wait(gl) != LGL_OK)
        wpl_stream_fail(stream, WPL_ERROR_DRIVER, "legacy: %s", lgl_last_error());
}

lgl_kernel *scene_legacy_kernel(wpl_stream *stream, lgl_context *gl, const char *file,
                                const lgl_kernel_desc *desc) {
    static const char between[] = "\n#line 1\n";
    const char *common = scene_text("scene.glsl"), *own = scene_text(file);
    const size_t size = strlen(common) + sizeof between + strlen(own);
    char *source = allocate(stream, size);
    if (!source) return NULL;
    snprintf(source, size, "%s%s%s", common, between, own);
    lgl_kernel_desc complete = desc ? *desc : (lgl_kernel_desc){0};
    complete.source = source;
    complete.label = file;
    lgl_kernel *kernel = lgl_kernel_create(gl, &complete);
    if (!kernel) wpl_stream_fail(stream, WPL_ERROR_COMPILE, "legacy: %s", lgl_last_error());
    free(source);
    return kernel;
}

static size_t count_of(const lgl_array *array) {
    const lgl_shape shape = lgl_array_get_info(array).shape;
    return shape.rows * shape.columns;
}

void scene_from_legacy(wpl_stream *stream, wpl_buffer *to, lgl_context *gl, lgl_array *from) {
    const size_t count = count_of(from);
    float *values = allocate(stream, count * sizeof *values);
    if (values && lgl_read(gl, from, values, count) == LGL_OK)
        wpl_write(stream, to, 0, values, count * sizeof *values);
    free(values);
}

void scene_to_legacy(lgl_context *gl, lgl_array *to, wpl_stream *stream, wpl_buffer *from) {
    const size_t count = count_of(to);
    float *values = allocate(stream, count * sizeof *values);
    if (values && wpl_read(stream, from, 0, values, count * sizeof *values) == WPL_OK)
        lgl_write(gl, to, values, count);
    free(values);
}

void scene_show_legacy(const scene_frame *frame, lgl_array *colours) {
    enum { ROWS_AT_ONCE = 512 }; /* keeps a binding within every device's limit */
    wpl_stream *stream = frame->stream;
    wpl_kernel *pack = wpl_kernel_shared(wpl_stream_device(stream),
                                         &(wpl_kernel_desc){.embedded = &pack_pixels_kernel});
    const uint64_t count = (uint64_t)frame->width * frame->height,
                   part = (uint64_t)ROWS_AT_ONCE * frame->width;
    wpl_op_begin(stream, "legacy picture");
    wpl_buffer *floats = wpl_scratch(stream, 16 * count);
    scene_from_legacy(stream, floats, frame->gl, colours);
    for (uint64_t first = 0; first < count; first += part) {
        const uint64_t pixels = count - first < part ? count - first : part;
        WPL_LAUNCH(stream, pack, wpl_threads(pixels),
                   wpl_range("colours", floats, 16 * first, 16 * pixels),
                   wpl_range("pixels", frame->pixels, 4 * first, 4 * pixels));
    }
    wpl_op_end(stream);
}
