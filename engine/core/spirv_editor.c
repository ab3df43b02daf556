#include "spirv_editor.h"

#include <stdlib.h>

enum { SPIRV_1_3 = 0x10300, SPIRV_1_4 = 0x10400 };

static void append(wpl_editor *editor, wpl_words *section, const uint32_t *words, size_t count) {
    if (WPL_RESERVE(*section, count) != WPL_OK) editor->out_of_memory = true;
    for (size_t i = 0; i < count && !editor->out_of_memory; i++)
        section->items[section->count++] = words[i];
}

/* `head` and `tail` are the operands. */
static void put_joined(wpl_editor *editor, wpl_words *section, SpvOp code, const uint32_t *head,
                       size_t head_count, const uint32_t *tail, size_t tail_count) {
    const uint32_t first = (uint32_t)(1 + head_count + tail_count) << SpvWordCountShift | code;
    append(editor, section, &first, 1);
    append(editor, section, head, head_count);
    append(editor, section, tail, tail_count);
}

void wpl_edit_put(wpl_editor *editor, wpl_words *section, SpvOp code, const uint32_t *operands,
                  size_t count) {
    put_joined(editor, section, code, operands, count, NULL, 0);
}

void wpl_edit_copy(wpl_editor *editor, wpl_words *section, const uint32_t *op) {
    append(editor, section, op, wpl_word_count(op));
}

uint32_t wpl_edit_value(wpl_editor *editor, wpl_words *section, SpvOp code, uint32_t type,
                        const uint32_t *operands, size_t count) {
    const uint32_t id = wpl_edit_id(editor);
    put_joined(editor, section, code, WPL_WORDS(type, id), operands, count);
    return id;
}

static bool declares(const uint32_t *op, SpvOp code, const uint32_t *operands, size_t count) {
    return wpl_opcode(op) == code && wpl_word_count(op) == count + 2 &&
           (count == 0 || memcmp(op + 2, operands, count * sizeof *operands) == 0);
}

uint32_t wpl_edit_type(wpl_editor *editor, SpvOp code, const uint32_t *operands, size_t count) {
    const wpl_spirv *module = editor->module;
    for (uint32_t i = 1; i < module->first_function; i++)
        if (declares(module->instructions[i], code, operands, count))
            return module->instructions[i][1];
    const uint32_t *added = editor->globals.items;
    for (size_t at = 0; at < editor->globals.count && !editor->out_of_memory;
         at += wpl_word_count(added + at))
        if (declares(added + at, code, operands, count)) return added[at + 1];
    const uint32_t id = wpl_edit_id(editor);
    put_joined(editor, &editor->globals, code, &id, 1, operands, count);
    return id;
}

uint32_t wpl_edit_uint_type(wpl_editor *editor) { return WPL_TYPE(editor, Int, 32, 0); }

uint32_t wpl_edit_uint(wpl_editor *editor, uint32_t value) {
    return wpl_edit_value(editor, &editor->globals, SpvOpConstant, wpl_edit_uint_type(editor),
                          &value, 1);
}

uint32_t wpl_edit_variable(wpl_editor *editor, SpvStorageClass storage, uint32_t type) {
    const uint32_t pointer = WPL_TYPE(editor, Pointer, storage, type);
    const uint32_t id =
        wpl_edit_value(editor, &editor->globals, SpvOpVariable, pointer, WPL_WORDS(storage));
    if (storage == SpvStorageClassInput || editor->module->words[1] >= SPIRV_1_4)
        append(editor, &editor->interface, &id, 1);
    return id;
}

void wpl_edit_name(wpl_editor *editor, uint32_t id, const char *name) {
    uint32_t text[8] = {0};
    const size_t length = WPL_MIN(strlen(name), sizeof text - 1);
    memcpy(text, name, length);
    put_joined(editor, &editor->names, SpvOpName, &id, 1, text, length / sizeof *text + 1);
}

typedef enum section { BEFORE_DECORATIONS, DECORATIONS, GLOBALS } section;

static section section_of(SpvOp code) {
    if (code == SpvOpModuleProcessed || code == SpvOpDecorate || code == SpvOpMemberDecorate ||
        code == SpvOpDecorateId || code == SpvOpDecorateString || code == SpvOpMemberDecorateString)
        return DECORATIONS;
    const bool early = (code >= SpvOpSourceContinued && code <= SpvOpCapability &&
                        code != SpvOpLine && code != SpvOpExtInst) ||
                       code == SpvOpExecutionModeId;
    return early ? BEFORE_DECORATIONS : GLOBALS;
}

static bool needs_non_semantic(const wpl_editor *editor) {
    const wpl_spirv *module = editor->module;
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) == SpvOpExtInstImport && op[1] != editor->dropped_set &&
            strncmp((const char *)&op[2], "NonSemantic.", strlen("NonSemantic.")) == 0)
            return true;
    }
    return false;
}

static void copy_declaration(wpl_editor *editor, const uint32_t *op, wpl_words *out) {
    const SpvOp code = wpl_opcode(op);
    if (code == SpvOpExtInstImport && op[1] == editor->dropped_set) return;
    if (code == SpvOpExtension && !needs_non_semantic(editor) &&
        strcmp((const char *)&op[1], "SPV_KHR_non_semantic_info") == 0)
        return;
    const bool extended = code == SpvOpEntryPoint && op[2] == editor->module->entry_point;
    put_joined(editor, out, code, op + 1, wpl_word_count(op) - 1, editor->interface.items,
               extended ? editor->interface.count : 0);
}

wpl_result wpl_edit_finish(wpl_editor *editor, wpl_words *out) {
    const wpl_spirv *module = editor->module;
    const uint32_t version = WPL_MAX(module->words[1], SPIRV_1_3); /* for storage buffers */
    append(editor, out, WPL_WORDS(SpvMagicNumber, version, module->words[2], editor->next_id, 0));
    wpl_words *const added[] = {&editor->names, &editor->decorations, &editor->globals,
                                &editor->code};
    uint32_t next = 1;
    for (size_t part = 0; part < WPL_COUNT(added); part++) {
        while (next < module->first_function &&
               section_of(wpl_opcode(module->instructions[next])) <= part)
            copy_declaration(editor, module->instructions[next++], out);
        append(editor, out, added[part]->items, added[part]->count);
        free(added[part]->items);
    }
    free(editor->interface.items);
    return editor->out_of_memory ? WPL_ERROR_MEMORY : WPL_OK;
}
