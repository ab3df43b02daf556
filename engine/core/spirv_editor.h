/* Adds declarations and code to a SPIR-V module. Running out of memory is remembered and reported
 * at the end, so that the code that is written reads like a listing. */
#ifndef WPL_SPIRV_EDITOR_H
#define WPL_SPIRV_EDITOR_H

#include "spirv_module.h"

typedef WPL_ARRAY(uint32_t) wpl_words;

/* What is added goes at the end of its section; `code` replaces all of the module's functions. */
typedef struct wpl_editor {
    const wpl_spirv *module;
    wpl_words names, decorations, globals, code;
    wpl_words interface;  /* variables that the entry point must list */
    uint32_t dropped_set; /* an imported set of non-semantic instructions to leave out, or 0 */
    uint32_t next_id;
    bool out_of_memory;
} wpl_editor;

#define WPL_WORDS(...)                                                                             \
    (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

static inline uint32_t wpl_edit_id(wpl_editor *editor) { return editor->next_id++; }

void wpl_edit_put(wpl_editor *editor, wpl_words *section, SpvOp code, const uint32_t *operands,
                  size_t count);
void wpl_edit_copy(wpl_editor *editor, wpl_words *section, const uint32_t *op);

/* These return the id of the result. A type is added only if the module lacks it. */
uint32_t wpl_edit_type(wpl_editor *editor, SpvOp code, const uint32_t *operands, size_t count);
uint32_t wpl_edit_value(wpl_editor *editor, wpl_words *section, SpvOp code, uint32_t type,
                        const uint32_t *operands, size_t count);
uint32_t wpl_edit_uint_type(wpl_editor *editor);
uint32_t wpl_edit_uint(wpl_editor *editor, uint32_t value);
uint32_t wpl_edit_variable(wpl_editor *editor, SpvStorageClass storage, uint32_t type);

void wpl_edit_name(wpl_editor *editor, uint32_t id, const char *name);

/* An instruction of the code with no result, and one with. */
#define WPL_DO(editor, name, ...)                                                                  \
    wpl_edit_put(editor, &(editor)->code, SpvOp##name, WPL_WORDS(__VA_ARGS__))
#define WPL_OP(editor, name, type, ...)                                                            \
    wpl_edit_value(editor, &(editor)->code, SpvOp##name, type, WPL_WORDS(__VA_ARGS__))
#define WPL_TYPE(editor, name, ...) wpl_edit_type(editor, SpvOpType##name, WPL_WORDS(__VA_ARGS__))
#define WPL_DECORATE(editor, ...)                                                                  \
    wpl_edit_put(editor, &(editor)->decorations, SpvOpDecorate, WPL_WORDS(__VA_ARGS__))

/* Writes the new module, and frees the editor's sections. */
wpl_result wpl_edit_finish(wpl_editor *editor, wpl_words *out);

#endif
