#include "kernel.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_BUILTIN_DEFINES = 8 };

static const struct {
    const char *file, *text;
} shaders[] = {
#define TEXT(file, text) {file, text},
#include "glsl_legacy.texts"
#undef TEXT
};

const char *lgl_shader_text(const char *file) {
    for (size_t i = 0; i < sizeof shaders / sizeof *shaders; i++)
        if (strcmp(shaders[i].file, file) == 0) return shaders[i].text;
    return NULL;
}

static void release(lgl_object *object) {
    lgl_kernel *kernel = (lgl_kernel *)object;
    lgl_program_release(object->gl, &kernel->programs[LGL_FRAGMENT]);
    lgl_program_release(object->gl, &kernel->programs[LGL_CONTROL]);
    free(kernel->source);
    free(kernel->defines);
}

static char *copy_source(lgl_context *gl, const char *source) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(source, byte_order_mark, 3) == 0) source += 3;
    char *copy = lgl_allocate(gl, strlen(source) + 1, 1);
    return copy ? strcpy(copy, source) : NULL;
}

static char *write_defines(lgl_context *gl, const char *const *defines) {
    size_t size = 1, length = 0;
    for (size_t i = 0; defines && defines[i]; i++) size += strlen(defines[i]) + 16;
    char *text = lgl_allocate(gl, size, 1);
    for (size_t i = 0; text && defines && defines[i]; i++) {
        const char *define = defines[i];
        const size_t name = strcspn(define, "=");
        length += (size_t)sprintf(text + length, "#define %.*s %s\n", (int)name, define,
                                  define[name] ? define + name + 1 : "1");
    }
    return text;
}

static lgl_kernel *create(lgl_context *gl, lgl_object **list, const lgl_kernel_desc *desc) {
    const int most = desc->scatter ? 1 : LGL_MAX_OUTPUTS;
    if (!lgl_require(gl, "source", desc->source)) return NULL;
    if (desc->outputs < 0 || desc->outputs > most) {
        lgl_fail(gl, LGL_ERROR_LIMIT, "'outputs' is %d, and a %s kernel has at most %d",
                 desc->outputs, desc->scatter ? "scatter" : "gather", most);
        return NULL;
    }
    lgl_kernel *kernel = lgl_object_create(gl, list, sizeof *kernel, release);
    if (!kernel) return NULL;
    snprintf(kernel->label, sizeof kernel->label, "%s", desc->label ? desc->label : "kernel");
    kernel->outputs = desc->outputs ? desc->outputs : 1;
    kernel->scatter = desc->scatter;
    kernel->source = copy_source(gl, desc->source);
    kernel->defines = write_defines(gl, desc->defines);
    if (kernel->source && kernel->defines && lgl_program_for(kernel)) return kernel;
    lgl_object_destroy(kernel);
    return NULL;
}

lgl_kernel *lgl_kernel_create(lgl_context *gl, const lgl_kernel_desc *desc) {
    lgl_kernel *kernel = NULL;
    if (lgl_begin(gl, desc && desc->label ? desc->label : "kernel") &&
        lgl_require(gl, "desc", desc))
        kernel = create(gl, &gl->owned, desc);
    return lgl_end_create(gl, kernel);
}

void lgl_kernel_destroy(lgl_kernel *kernel) { lgl_object_destroy(kernel); }

lgl_kernel *lgl_builtin(lgl_context *gl, const char *file, int outputs, const char *defines) {
    if (gl->error != LGL_OK) return NULL;
    for (lgl_object *object = gl->builtins; object; object = object->next) {
        lgl_kernel *kernel = (lgl_kernel *)object;
        if (strcmp(kernel->label, file) == 0 && strcmp(kernel->variant, defines) == 0 &&
            (kernel->scatter || kernel->outputs == outputs))
            return kernel;
    }
    char words[LGL_LABEL_SIZE];
    const char *list[MAX_BUILTIN_DEFINES + 1] = {NULL};
    snprintf(words, sizeof words, "%s", defines);
    char *word = words;
    for (size_t i = 0; *word && i < MAX_BUILTIN_DEFINES; i++) {
        list[i] = word;
        word += strcspn(word, " ");
        if (*word) *word++ = 0;
    }
    const lgl_kernel_desc desc = {lgl_shader_text(file), list, outputs, outputs == LGL_SCATTERS,
                                  file};
    lgl_kernel *kernel = create(gl, &gl->builtins, &desc);
    if (kernel) snprintf(kernel->variant, sizeof kernel->variant, "%s", defines);
    return kernel;
}
