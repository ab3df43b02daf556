/* From a kernel's description to checked SPIR-V. */
#ifndef WPL_SOURCE_H
#define WPL_SOURCE_H

#include "digest.h"
#include "kernel.h"

enum { WPL_MAX_SOURCE_SIZE = 16 << 20, WPL_MAX_SPIRV_SIZE = 64 << 20 };

/* Reads a whole file into `text`, and returns the digest of that, or of the failure. Sets `error`,
 * unless NULL, to 0 or the errno, and leaves the thread's error alone. */
wpl_digest wpl_read_file(const char *path, wpl_text *text, int *error);

/* A file that went into a kernel, or would have had it been there. */
typedef struct wpl_file_read {
    const char *path;
    wpl_digest contents;
    wpl_file_stamp stamp; /* the watcher's */
} wpl_file_read;

/* GLSL with its includes spliced in. #line directives number its files. */
typedef struct wpl_glsl {
    wpl_text preamble; /* the defines */
    wpl_text text;
    WPL_ARRAY(const char *) files;
    /* An include that fails may lie in a branch that is never taken. So it becomes an #error of
     * WPL_PROBLEM_MARK and an index into these, and the preprocessor decides. */
    WPL_ARRAY(const char *) problems;
    WPL_ARRAY(wpl_file_read) reads;
    bool with_lines; /* the SPIR-V is to say where each instruction comes from */
    wpl_heap heap;
} wpl_glsl;

void wpl_glsl_free(wpl_glsl *glsl);

/* wpl_read_file, noted in glsl->reads. `path` must last as long as `glsl`. */
wpl_result wpl_glsl_read(wpl_glsl *glsl, const char *path, wpl_text *text, int *error);

typedef struct wpl_code {
    const uint32_t *words;
    size_t word_count;
    void *owned; /* for free() */
    wpl_glsl glsl;
} wpl_code;

/* Free `code` whatever this returns. */
wpl_result wpl_load_code(wpl_device *device, const wpl_kernel_desc *desc, wpl_code *code);
void wpl_code_free(wpl_code *code);

#define WPL_PROBLEM_MARK "wpl_include_problem"

/* `glsl` starts with its preamble. `name` is the path of `text`, or its label if it has none. */
wpl_result wpl_expand_includes(const wpl_kernel_desc *desc, const char *name, const char *text,
                               size_t size, wpl_glsl *glsl);

/* A text that an #include has found. */
typedef struct wpl_found_text {
    const char *name, *text;
    size_t size;
    bool is_file;
    wpl_text storage;
} wpl_found_text;

/* Looks for `name` as `from` includes it. Failing that, sets `problem`. Both are kept in `glsl`. */
wpl_result wpl_find_include(const wpl_kernel_desc *desc, const wpl_found_text *from,
                            const char *name, bool quoted, wpl_glsl *glsl, wpl_found_text *found,
                            const char **problem);

/* Tells compilers apart in the cache. */
const char *wpl_compiler_version(void);

wpl_result wpl_compile_glsl(wpl_device *device, const wpl_glsl *glsl, wpl_code *code);

/* Lets go of the compiler's tables, if the device has used it. */
void wpl_compiler_close(wpl_device *device);

#endif
