/* GLSL to SPIR-V, by glslang. */
#include "source.h"

#if WPL_RUNTIME_GLSL

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <glslang/build_info.h>

#include <limits.h>
#include <stdlib.h>

/* glslang builds its tables at first use, and races while it does. */
static wpl_lock glslang_lock;

#define QUOTE(text) #text
#define VERSION_TEXT(major, minor, patch) "glslang " QUOTE(major) "." QUOTE(minor) "." QUOTE(patch)

const char *wpl_compiler_version(void) {
    return VERSION_TEXT(GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH);
}

/* "ERROR: 2:14: text" becomes "blur.glsl:14: text". */
static wpl_result translate_error(const wpl_glsl *glsl, const char *line, int length,
                                  wpl_text *out) {
    static const char problem_mark[] = "'#error' : " WPL_PROBLEM_MARK;
    char *after_file, *after_line;
    const unsigned long file = strtoul(line, &after_file, 10);
    if (after_file == line || *after_file != ':' || file >= glsl->files.count)
        return wpl_text_print(out, "%.*s", length, line);
    const unsigned long number = strtoul(after_file + 1, &after_line, 10);
    const char *text = after_line + strspn(after_line, ": ");
    WPL_TRY(wpl_text_print(out, "%s:%lu: ", glsl->files.items[file], number));
    if (strncmp(text, problem_mark, strlen(problem_mark)) == 0) {
        const unsigned long problem = strtoul(text + strlen(problem_mark), NULL, 10);
        if (problem < glsl->problems.count)
            return wpl_text_print(out, "%s", glsl->problems.items[problem]);
    }
    if (strncmp(text, "'' : ", 5) == 0) text += 5 + strspn(text + 5, " ");
    return wpl_text_print(out, "%.*s", WPL_MAX(length - (int)(text - line), 0), text);
}

static bool ends_with(const char *line, size_t length, const char *ending) {
    return length >= strlen(ending) &&
           strncmp(line + length - strlen(ending), ending, strlen(ending)) == 0;
}

static wpl_result translate_log(const wpl_glsl *glsl, const char *log, wpl_text *out) {
    static const char prefix[] = "ERROR: ";
    for (const char *line = log; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        if (strncmp(line, prefix, strlen(prefix)) != 0) continue;
        line += strlen(prefix);
        size_t length = strcspn(line, "\n");
        while (length > 0 && line[length - 1] == ' ') length--;
        if (ends_with(line, length, "No code generated.") ||
            ends_with(line, length, "compilation terminated"))
            continue;
        if (out->count) WPL_TRY(wpl_text_add(out, "\n", 1));
        WPL_TRY(translate_error(glsl, line, (int)length, out));
    }
    return out->count ? WPL_OK : wpl_text_print(out, "glslang failed: %s", log);
}

static wpl_result fail_with_log(const wpl_glsl *glsl, const char *log) {
    wpl_text message = {0};
    wpl_result result = translate_log(glsl, log, &message);
    if (result == WPL_OK) result = wpl_fail(WPL_ERROR_COMPILE, "%s", message.items);
    free(message.items);
    return result;
}

static wpl_result generate(const wpl_glsl *glsl, glslang_program_t *program, int messages,
                           wpl_code *code) {
    if (!glslang_program_link(program, messages))
        return fail_with_log(glsl, glslang_program_get_info_log(program));
    /* Every driver has an optimizer of its own. */
    glslang_spv_options_t options = {.generate_debug_info = glsl->with_lines,
                                     .disable_optimizer = true};
    glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_COMPUTE, &options);
    code->word_count = glslang_program_SPIRV_get_size(program);
    if (code->word_count == 0)
        return wpl_fail(WPL_ERROR_COMPILE, "glslang made no code: %s",
                        glslang_program_SPIRV_get_messages(program));
    code->words = code->owned = wpl_allocate(code->word_count * sizeof *code->words);
    if (!code->owned) return WPL_ERROR_MEMORY;
    glslang_program_SPIRV_get(program, code->owned);
    return WPL_OK;
}

static wpl_result parse(const wpl_glsl *glsl, const glslang_input_t *input, wpl_code *code) {
    glslang_shader_t *shader = glslang_shader_create(input);
    glslang_program_t *program = glslang_program_create();
    glslang_shader_set_preamble(shader, glsl->preamble.items);
    const bool preprocessed = glslang_shader_preprocess(shader, input);
    glslang_shader_set_preamble(shader, ""); /* or the parse would expand the defines again */
    wpl_result result;
    if (preprocessed && glslang_shader_parse(shader, input)) {
        glslang_program_add_shader(program, shader);
        result = generate(glsl, program, (int)input->messages, code);
    } else {
        result = fail_with_log(glsl, glslang_shader_get_info_log(shader));
    }
    glslang_program_delete(program);
    glslang_shader_delete(shader);
    return result;
}

/* The C interface parses the preprocessor's output, where older versions have already undone the
 * escapes in a print's format. */
static bool preprocessor_unescapes(glslang_input_t input) {
    input.code = "#extension GL_EXT_debug_printf : require\n\"\\t\"";
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_shader_preprocess(shader, &input);
    const bool unescapes = strchr(glslang_shader_get_preprocessed_code(shader), '\t') != NULL;
    glslang_shader_delete(shader);
    return unescapes;
}

static wpl_result escape_again(const char *text, wpl_text *out) {
    for (const char *slash; (slash = strchr(text, '\\')); text = slash + 1) {
        WPL_TRY(wpl_text_add(out, text, (size_t)(slash + 1 - text)));
        if (slash[1] == '\\' || slash[1] == '"')
            WPL_TRY(wpl_text_print(out, "\\\\%c", *++slash));
        else if (slash[1] != '\r' && slash[1] != '\n')
            WPL_TRY(wpl_text_add(out, "\\", 1));
    }
    return wpl_text_add(out, text, strlen(text));
}

static wpl_result compile(const wpl_device *device, const wpl_glsl *glsl, wpl_code *code) {
    /* The workgroup is checked later, after specialization and against the device's own limits. */
    glslang_resource_t limits = *glslang_default_resource();
    limits.max_compute_work_group_size_x = INT_MAX;
    limits.max_compute_work_group_size_y = INT_MAX;
    limits.max_compute_work_group_size_z = INT_MAX;

    /* Never SPIR-V 1.6, under which the subgroup size may vary unasked. */
    const bool newer = device->info.vulkan_minor >= 2;
    glslang_input_t input = {
        .language = GLSLANG_SOURCE_GLSL,
        .stage = GLSLANG_STAGE_COMPUTE,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = newer ? GLSLANG_TARGET_VULKAN_1_2 : GLSLANG_TARGET_VULKAN_1_1,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = newer ? GLSLANG_TARGET_SPV_1_5 : GLSLANG_TARGET_SPV_1_3,
        .code = glsl->text.items,
        .default_version = 450,
        .default_profile = GLSLANG_NO_PROFILE,
        .messages = GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT,
        .resource = &limits};
    wpl_text escaped = {0};
    wpl_result result = WPL_OK;
    if (glsl->with_lines && strchr(input.code, '\\') && preprocessor_unescapes(input)) {
        result = escape_again(input.code, &escaped);
        input.code = escaped.items;
    }
    if (result == WPL_OK) result = parse(glsl, &input, code);
    free(escaped.items);
    return result;
}

/* glslang counts its users, so each device takes one share and a host's own use is left alone. */
wpl_result wpl_compile_glsl(wpl_device *device, const wpl_glsl *glsl, wpl_code *code) {
    struct wpl_kernels *kernels = device->kernels;
    wpl_lock_acquire(&glslang_lock);
    void *locale = wpl_enter_c_locale();
    if (!kernels->holds_glslang) kernels->holds_glslang = glslang_initialize_process();
    const wpl_result result = kernels->holds_glslang
                                  ? compile(device, glsl, code)
                                  : wpl_fail(WPL_ERROR_COMPILE, "glslang could not be started");
    wpl_leave_c_locale(locale);
    wpl_lock_release(&glslang_lock);
    return result;
}

void wpl_compiler_close(wpl_device *device) {
    if (!device->kernels->holds_glslang) return;
    wpl_lock_acquire(&glslang_lock);
    glslang_finalize_process();
    wpl_lock_release(&glslang_lock);
}

#else

const char *wpl_compiler_version(void) { return "no compiler"; }

wpl_result wpl_compile_glsl(wpl_device *device, const wpl_glsl *glsl, wpl_code *code) {
    (void)device, (void)glsl, (void)code;
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "this build cannot compile GLSL; pass SPIR-V, embed the kernel with "
                    "warpline_embed_kernels, or build with -DWARPLINE_RUNTIME_GLSL=ON");
}

void wpl_compiler_close(wpl_device *device) { (void)device; }

#endif
