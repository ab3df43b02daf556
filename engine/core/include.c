/* Splices includes into the text, since glslang 12.0's C interface cannot fetch them.
 *
 * Conditions are left to the preprocessor: an include is spliced in whichever branch it stands.
 * A guarded file is left out only where an earlier copy is sure to have been taken, which keeps
 * the text as short as the files are. */
#include "digest.h"
#include "directives.h"
#include "source.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_DEPTH = 64, MAX_INCLUDES = 4096, MAX_MIB_READ = 128, MAX_RECURSION = 2 };

typedef struct taken_guard {
    char macro[WPL_MACRO_SIZE];
    uint32_t branch_depth; /* it holds until this branch ends */
} taken_guard;

typedef struct expander {
    const wpl_kernel_desc *desc;
    wpl_glsl *glsl;
    WPL_ARRAY(taken_guard) guards;
    uint32_t branch_depth, includes;
    size_t bytes_read;  /* a guarded file costs this time even where it adds no text */
    bool names_allowed; /* in #line */
} expander;

typedef struct open_file {
    const struct open_file *includer;
    wpl_found_text source;
    wpl_digest contents;
    uint32_t number, line, depth, open_branches;
    bool guarded; /* its outermost #ifndef is a guard */
    bool has_spliced;
} open_file;

static wpl_result expand(expander *state, open_file *file);

/* glslang writes a file into the SPIR-V only if it has a name, so there its number is one. */
static wpl_result mark_line(expander *state, const open_file *file) {
    wpl_text *out = &state->glsl->text;
    const char *quote = state->glsl->with_lines ? "\"" : "";
    if (*quote && !state->names_allowed)
        WPL_TRY(wpl_text_print(out, "#extension GL_GOOGLE_cpp_style_line_directive : enable\n"));
    state->names_allowed = true;
    return wpl_text_print(out, "#line %u %s%u%s\n", file->line, quote, file->number, quote);
}

static wpl_result add_problem(wpl_glsl *glsl, const char *problem) {
    if (!problem) return WPL_ERROR_MEMORY;
    WPL_TRY(WPL_RESERVE(glsl->problems, 1));
    glsl->problems.items[glsl->problems.count] = problem;
    return wpl_text_print(&glsl->text, "#error " WPL_PROBLEM_MARK " %zu\n", glsl->problems.count++);
}

/* Past the byte order mark, if the text is UTF-8 or the like at all. */
static const char *plain_text(const wpl_found_text *source) {
    if (strlen(source->text) != source->size) return NULL;
    return strncmp(source->text, "\xef\xbb\xbf", 3) == 0 ? source->text + 3 : source->text;
}

static const char *not_text(wpl_heap *heap, const wpl_found_text *source) {
    const char *text = source->text;
    const bool wide =
        strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0 ||
        (source->size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3]);
    return wpl_heap_print(heap, "'%s' is %s", source->name,
                          wide ? "UTF-16 text; save it as UTF-8"
                               : "neither GLSL text nor SPIR-V: it holds zero bytes");
}

static bool is_taken(const expander *state, const char *macro) {
    for (size_t i = 0; i < state->guards.count; i++)
        if (strcmp(state->guards.items[i].macro, macro) == 0) return true;
    return false;
}

static void end_branch(expander *state) {
    while (state->guards.count > 0 &&
           state->guards.items[state->guards.count - 1].branch_depth >= state->branch_depth)
        state->guards.count--;
}

/* A guard that nothing has mentioned before is sure to let its file in, so what that includes is
 * as sure as the file is: its #ifndef does not count as a branch. */
static wpl_result expand_guarded(expander *state, open_file *file, const char *macro, bool once) {
    wpl_glsl *glsl = state->glsl;
    const bool sure = !strstr(glsl->text.items, macro) && !strstr(glsl->preamble.items, macro);
    WPL_TRY(WPL_RESERVE(state->guards, 1));
    taken_guard *guard = &state->guards.items[state->guards.count++];
    strcpy(guard->macro, macro);
    guard->branch_depth = state->branch_depth;

    if (once) WPL_TRY(wpl_text_print(&glsl->text, "#ifndef %s\n#define %s\n", macro, macro));
    WPL_TRY(mark_line(state, file));
    state->branch_depth += !sure;
    WPL_TRY(expand(state, file));
    if (!sure) end_branch(state);
    state->branch_depth -= !sure;
    return once ? wpl_text_print(&glsl->text, "#endif\n") : WPL_OK;
}

static wpl_result number_file(wpl_glsl *glsl, open_file *file) {
    for (file->number = 0; file->number < glsl->files.count; file->number++)
        if (strcmp(glsl->files.items[file->number], file->source.name) == 0) return WPL_OK;
    WPL_TRY(WPL_RESERVE(glsl->files, 1));
    glsl->files.items[glsl->files.count++] = file->source.name;
    return WPL_OK;
}

static wpl_result splice(expander *state, open_file *file) {
    wpl_glsl *glsl = state->glsl;
    const char *text = plain_text(&file->source);
    if (!text) return add_problem(glsl, not_text(&glsl->heap, &file->source));
    file->source.text = text;
    file->contents = wpl_digest_of(text, strlen(text));

    char macro[WPL_MACRO_SIZE];
    bool once;
    wpl_find_guard(text, macro, &once);
    if (once) snprintf(macro, sizeof macro, "WPL_ONCE_%016" PRIx64, file->contents.low);
    if (*macro && is_taken(state, macro)) return WPL_OK;

    uint32_t recursion = 0;
    for (const open_file *outer = file->includer; outer; outer = outer->includer)
        recursion += wpl_digests_equal(outer->contents, file->contents);
    if (recursion >= MAX_RECURSION)
        return add_problem(glsl, wpl_heap_print(&glsl->heap,
                                                "'%s' includes itself; give it an "
                                                "include guard or #pragma once",
                                                file->source.name));
    if (file->depth > MAX_DEPTH)
        return add_problem(
            glsl, wpl_heap_print(&glsl->heap, "includes nest more than %d deep", MAX_DEPTH));
    WPL_TRY(number_file(glsl, file));
    file->guarded = *macro && !once;
    if (*macro) return expand_guarded(state, file, macro, once);
    WPL_TRY(mark_line(state, file));
    return expand(state, file);
}

static wpl_result include(expander *state, const open_file *includer, char *operand) {
    wpl_glsl *glsl = state->glsl;
    if (++state->includes > MAX_INCLUDES)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "it has more than %d includes, counting repeats; give the "
                        "files include guards",
                        MAX_INCLUDES);
    const bool quoted = operand[0] == '"';
    char *name = operand + 1;
    char *end = quoted ? strchr(name, '"') : operand[0] == '<' ? strchr(name, '>') : NULL;
    if (!end || end == name || end[1])
        return add_problem(glsl, "#include takes \"a file's name\" or <a file's name>, alone");
    *end = '\0';
    for (char *c = strchr(name, '\\'); c; c = strchr(c, '\\')) *c = '/';

    open_file file = {.includer = includer, .line = 1, .depth = includer->depth + 1};
    const char *problem = NULL;
    wpl_result result = wpl_find_include(state->desc, &includer->source, name, quoted, glsl,
                                         &file.source, &problem);
    state->bytes_read += file.source.size;
    if (result == WPL_OK && state->bytes_read > (size_t)MAX_MIB_READ << 20)
        result = wpl_fail(WPL_ERROR_LIMIT,
                          "its includes come to more than %d MiB, counting repeats", MAX_MIB_READ);
    if (result == WPL_OK) result = problem ? add_problem(glsl, problem) : splice(state, &file);
    free(file.source.storage.items);
    return result;
}

/* Follows the branches, and returns whether one ends at this line. */
static bool follow_directive(expander *state, open_file *file, const wpl_line *line) {
    const char *directive = line->directive;
    if (strcmp(directive, "undef") == 0)
        for (size_t i = 0; i < state->guards.count; i++)
            if (strcmp(state->guards.items[i].macro, line->operand) == 0)
                state->guards.items[i].macro[0] = '\0';

    const bool opens = strncmp(directive, "if", 2) == 0, closes = strcmp(directive, "endif") == 0;
    if (!opens && !closes && strncmp(directive, "el", 2) != 0) return false;
    if (!opens && file->open_branches == 0) return false; /* the preprocessor will object */
    file->open_branches += opens;
    const bool is_guard = file->guarded && file->open_branches == 1;
    file->open_branches -= closes;
    if (is_guard) return !opens;
    if (!opens) end_branch(state);
    state->branch_depth = state->branch_depth + opens - closes;
    return !opens;
}

static wpl_result expand(expander *state, open_file *file) {
    wpl_text *out = &state->glsl->text;
    wpl_line line;
    for (const char *at = file->source.text; wpl_read_line(at, &line); at = line.end) {
        if (line.open_comment)
            return wpl_fail(WPL_ERROR_COMPILE, "%s:%u: this comment never ends", file->source.name,
                            file->line);
        /* A #line in a branch that is not taken is skipped, so each branch's end needs one. */
        bool renumber = follow_directive(state, file, &line) && file->has_spliced;
        if (state->glsl->with_lines && strcmp(line.directive, "version") == 0)
            renumber = file->has_spliced = true;
        if (strcmp(line.directive, "include") == 0) {
            WPL_TRY(include(state, file, line.operand));
            renumber = file->has_spliced = true;
        } else if (line.beyond_ascii && !line.directive[0]) {
            WPL_TRY(add_problem(state->glsl,
                                "GLSL is ASCII outside its comments; look for an accent, or a "
                                "no-break space or dash that came with pasted text"));
            renumber = file->has_spliced = true;
        } else if (strcmp(line.directive, "pragma") == 0 && strcmp(line.operand, "once") == 0) {
            WPL_TRY(wpl_text_add(out, "\n", 1));
        } else {
            WPL_TRY(wpl_text_add(out, line.start, (size_t)(line.end - line.start)));
            if (line.end[-1] != '\n') WPL_TRY(wpl_text_add(out, "\n", 1));
        }
        file->line += line.breaks;
        if (renumber) WPL_TRY(mark_line(state, file));
        if (out->count > WPL_MAX_SOURCE_SIZE)
            return wpl_fail(WPL_ERROR_LIMIT, "with its includes, the GLSL is larger than %d MiB",
                            WPL_MAX_SOURCE_SIZE >> 20);
    }
    return WPL_OK;
}

wpl_result wpl_expand_includes(const wpl_kernel_desc *desc, const char *name, const char *text,
                               size_t size, wpl_glsl *glsl) {
    open_file file = {.source = {name, text, size, desc->path != NULL, {0}}, .line = 1};
    if (!plain_text(&file.source)) {
        const char *problem = not_text(&glsl->heap, &file.source);
        return problem ? wpl_fail(WPL_ERROR_COMPILE, "%s", problem) : WPL_ERROR_MEMORY;
    }
    file.source.text = plain_text(&file.source);
    file.contents = wpl_digest_of(file.source.text, strlen(file.source.text));
    WPL_TRY(number_file(glsl, &file));
    WPL_TRY(wpl_text_add(&glsl->text, "", 0));
    expander state = {.desc = desc, .glsl = glsl};
    const wpl_result result = expand(&state, &file);
    free(state.guards.items);
    return result;
}
