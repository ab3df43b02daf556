#include "source.h"

#include "cache.h"
#include "spirv_tools.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

static int read_all(const char *path, wpl_text *text) {
    const size_t limit = WPL_MAX_SPIRV_SIZE;
    FILE *file = wpl_open_file(path, "rb");
    if (!file) return errno;
    int error = 0;
    do {
        const size_t capacity = WPL_MIN(2 * text->capacity + 8192, limit + 2);
        char *grown = realloc(text->items, capacity);
        if (!grown) error = ENOMEM;
        if (!grown) break;
        text->items = grown;
        text->capacity = capacity;
        text->count += fread(text->items + text->count, 1, capacity - text->count - 1, file);
        text->items[text->count] = '\0';
        error = ferror(file) ? errno : text->count > limit ? EFBIG : 0;
    } while (!error && !feof(file));
    fclose(file);
    return error;
}

wpl_digest wpl_read_file(const char *path, wpl_text *text, int *error) {
    const int failure = read_all(path, text);
    if (error) *error = failure;
    return failure ? (wpl_digest){(uint64_t)failure, 0} : wpl_digest_of(text->items, text->count);
}

wpl_result wpl_glsl_read(wpl_glsl *glsl, const char *path, wpl_text *text, int *error) {
    if (!path) return WPL_ERROR_MEMORY;
    WPL_TRY(WPL_RESERVE(glsl->reads, 1));
    const wpl_file_read read = {.path = path, .contents = wpl_read_file(path, text, error)};
    if (*error == ENOMEM) return wpl_fail(WPL_ERROR_MEMORY, "out of host memory for '%s'", path);
    for (size_t i = 0; i < glsl->reads.count; i++)
        if (strcmp(glsl->reads.items[i].path, path) == 0) return WPL_OK;
    glsl->reads.items[glsl->reads.count++] = read;
    return WPL_OK;
}

void wpl_glsl_free(wpl_glsl *glsl) {
    free(glsl->preamble.items);
    free(glsl->text.items);
    free(glsl->files.items);
    free(glsl->problems.items);
    free(glsl->reads.items);
    wpl_heap_free(&glsl->heap);
}

static bool has_subgroups(const wpl_device *device) {
    const uint32_t needed = WPL_SUBGROUP_BASIC | WPL_SUBGROUP_VOTE | WPL_SUBGROUP_ARITHMETIC |
                            WPL_SUBGROUP_BALLOT | WPL_SUBGROUP_SHUFFLE |
                            WPL_SUBGROUP_SHUFFLE_RELATIVE;
    return (device->info.subgroup_operations & needed) == needed;
}

static uint32_t swapped(uint32_t word) {
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

static bool is_spirv(const void *bytes, size_t size) {
    uint32_t magic = 0;
    if (size >= sizeof magic) memcpy(&magic, bytes, sizeof magic);
    return magic == SpvMagicNumber || swapped(magic) == SpvMagicNumber;
}

static wpl_result copy_spirv(const void *bytes, size_t size, wpl_code *code) {
    uint32_t *words = wpl_allocate(size);
    if (!words) return WPL_ERROR_MEMORY;
    code->words = code->owned = memcpy(words, bytes, size);
    code->word_count = size / sizeof *words;
    if (words[0] != SpvMagicNumber)
        for (size_t i = 0; i < code->word_count; i++) words[i] = swapped(words[i]);
    return WPL_OK;
}

/* An entry holds SPIR-V that has passed validation, so a hit skips that too. */
static bool load_cached(const wpl_device *device, wpl_digest name, wpl_code *code) {
    size_t size;
    code->words = code->owned = wpl_cache_load(device, name, &size);
    code->word_count = size / sizeof *code->words;
    return code->owned != NULL;
}

static wpl_result validate_and_store(const wpl_device *device, wpl_digest name,
                                     const wpl_code *code) {
    WPL_TRY(wpl_validate_spirv(device, code));
    wpl_cache_store(device, name, code->words, code->word_count * sizeof *code->words);
    return WPL_OK;
}

static wpl_result load_spirv(const wpl_device *device, const void *bytes, size_t size,
                             wpl_code *code) {
    if (size > WPL_MAX_SPIRV_SIZE)
        return wpl_fail(WPL_ERROR_LIMIT, "the SPIR-V is larger than %d MiB",
                        WPL_MAX_SPIRV_SIZE >> 20);
    if (size > 0 && !is_spirv(bytes, size))
        return wpl_fail(WPL_ERROR_COMPILE, "this is not SPIR-V; GLSL text goes in .source");
    if (size % sizeof(uint32_t) != 0 || size <= WPL_SPIRV_HEADER_WORDS * sizeof(uint32_t))
        return wpl_fail(WPL_ERROR_COMPILE, "the SPIR-V is cut short: it has %zu bytes", size);
    wpl_key key = wpl_cache_key(device, "spirv");
    wpl_key_fold(&key, bytes, size);
    const wpl_digest name = wpl_key_digest(&key);
    if (load_cached(device, name, code)) return WPL_OK;
    WPL_TRY(copy_spirv(bytes, size, code));
    return validate_and_store(device, name, code);
}

static wpl_result add_define(wpl_text *preamble, const char *define) {
    const int name_length = (int)strcspn(define, "=");
    if ((!isalpha((unsigned char)*define) && *define != '_') || strpbrk(define, "\r\n") ||
        define[strlen(define) - 1] == '\\')
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the define '%s' must be NAME or NAME=VALUE, on one line", define);
    return wpl_text_print(preamble, "#define %.*s %s\n", name_length, define,
                          define[name_length] ? define + name_length + 1 : "1");
}

static wpl_result write_preamble(const wpl_device *device, const wpl_kernel_desc *desc,
                                 wpl_text *preamble) {
    for (const char *const *define = desc->defines; define && *define; define++)
        WPL_TRY(add_define(preamble, *define));
    return wpl_text_print(preamble, "#ifndef WPL_SUBGROUPS\n#define WPL_SUBGROUPS %d\n#endif\n",
                          has_subgroups(device));
}

/* The key is the text with its includes in place, so no change to one can go unnoticed. */
static wpl_result compile_cached(wpl_device *device, const wpl_glsl *glsl, wpl_code *code) {
    wpl_key key = wpl_cache_key(device, wpl_compiler_version());
    wpl_key_add_number(&key, glsl->with_lines);
    wpl_key_add_text(&key, glsl->preamble.items);
    wpl_key_fold(&key, glsl->text.items, glsl->text.count);
    const wpl_digest name = wpl_key_digest(&key);
    if (load_cached(device, name, code)) return WPL_OK;
    WPL_TRY(wpl_compile_glsl(device, glsl, code));
    return validate_and_store(device, name, code);
}

static wpl_result load_glsl(wpl_device *device, const wpl_kernel_desc *desc, const char *text,
                            size_t size, wpl_code *code) {
    const char *name = desc->path ? desc->path : desc->label ? desc->label : "source";
    wpl_glsl *glsl = &code->glsl;
    WPL_TRY(write_preamble(device, desc, &glsl->preamble));
    WPL_TRY(wpl_expand_includes(desc, name, text, size, glsl));
    if (desc->debug == WPL_DEBUG_BOUNDS || strstr(glsl->text.items, "debugPrintfEXT")) {
        glsl->with_lines = true;
        glsl->text.count = glsl->problems.count = 0;
        WPL_TRY(wpl_expand_includes(desc, name, text, size, glsl));
    }
    return compile_cached(device, glsl, code);
}

static wpl_result refuse_defines(const wpl_kernel_desc *desc) {
    if (!desc->defines || !desc->defines[0]) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT,
                    "it is compiled already, so the define '%s' can have no "
                    "effect; use a specialization constant",
                    desc->defines[0]);
}

static wpl_result load_file(wpl_device *device, const wpl_kernel_desc *desc, wpl_text *file,
                            wpl_code *code) {
    int error;
    WPL_TRY(
        wpl_glsl_read(&code->glsl, wpl_heap_copy_text(&code->glsl.heap, desc->path), file, &error));
    if (error) return wpl_fail(WPL_ERROR_FILE, "cannot read '%s': %s", desc->path, strerror(error));
    if (!is_spirv(file->items, file->count))
        return load_glsl(device, desc, file->items, file->count, code);
    WPL_TRY(refuse_defines(desc));
    return load_spirv(device, file->items, file->count, code);
}

wpl_result wpl_load_code(wpl_device *device, const wpl_kernel_desc *desc, wpl_code *code) {
    if (desc->path) {
        wpl_text file = {0};
        const wpl_result result = load_file(device, desc, &file, code);
        free(file.items);
        return result;
    }
    if (desc->source) return load_glsl(device, desc, desc->source, strlen(desc->source), code);
    WPL_TRY(refuse_defines(desc));
    if (desc->spirv) return load_spirv(device, desc->spirv, desc->spirv_size, code);

    const wpl_embedded_kernel *embedded = desc->embedded;
    const bool plain = embedded->plain_spirv && !has_subgroups(device);
    code->words = plain ? embedded->plain_spirv : embedded->spirv;
    code->word_count =
        (plain ? embedded->plain_spirv_size : embedded->spirv_size) / sizeof(uint32_t);
    return code->words ? WPL_OK : wpl_fail(WPL_ERROR_ARGUMENT, "'embedded->spirv' is NULL");
}

void wpl_code_free(wpl_code *code) {
    wpl_glsl_free(&code->glsl);
    free(code->owned);
}
