#include "spirv_module.h"

#include "error.h"

/* Where an instruction that reflection looks up has its result id; 0 for any other. */
static uint32_t result_position(const uint32_t *op, bool in_function) {
    const SpvOp code = wpl_opcode(op);
    if (code == SpvOpString) return 1;
    if (code >= SpvOpTypeVoid && code <= SpvOpTypeFunction) return 1;
    if (code == SpvOpFunction) return 2;
    if (code >= SpvOpConstantTrue && code <= SpvOpSpecConstantOp) return 2;
    return code == SpvOpVariable && !in_function ? 2 : 0;
}

static bool is_note(SpvOp code) {
    return code == SpvOpName || code == SpvOpMemberName || code == SpvOpDecorate ||
           code == SpvOpMemberDecorate;
}

static wpl_result damaged(void) {
    return wpl_fail(WPL_ERROR_COMPILE, "the SPIR-V is damaged or cut short");
}

static wpl_result add_instruction(wpl_spirv *module, const uint32_t *op) {
    const uint32_t number = module->count++;
    const SpvOp code = wpl_opcode(op);
    module->instructions[number] = op;
    if (code == SpvOpFunction && !module->first_function) module->first_function = number;
    if (code == SpvOpDecorationGroup)
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "the SPIR-V has decoration groups, which are "
                                               "deprecated; run spirv-opt --flatten-decorations");

    const uint32_t position = is_note(code) ? 1 : result_position(op, module->first_function);
    if (position == 0) return WPL_OK;
    if (position >= wpl_word_count(op) || op[position] >= module->id_bound) return damaged();
    wpl_spirv_id *id = &module->ids[op[position]];
    if (is_note(code)) {
        module->earlier_note[number] = id->last_note;
        id->last_note = number;
    } else {
        id->definition = number;
    }
    return WPL_OK;
}

/* The compute entry point called main, or else the only one. */
static wpl_result pick_entry_point(wpl_spirv *module) {
    uint32_t found = 0;
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) != SpvOpEntryPoint || op[1] != SpvExecutionModelGLCompute) continue;
        module->entry_point = op[2];
        module->entry_name = (const char *)&op[3];
        if (strcmp(module->entry_name, "main") == 0) return WPL_OK;
        found++;
    }
    if (found == 1) return WPL_OK;
    if (found == 0)
        return wpl_fail(WPL_ERROR_COMPILE, "this is not a compute shader; compile it as one "
                                           "(name it .comp, or give glslang -S comp)");
    return wpl_fail(WPL_ERROR_COMPILE,
                    "the SPIR-V has %u compute entry points; call the one to run 'main'", found);
}

wpl_result wpl_spirv_index(wpl_spirv *module, const uint32_t *words, size_t word_count) {
    enum { MAX_ID_BOUND = 0x3fffff }; /* SPIR-V's universal limit */
    static const uint32_t nothing[12];
    *module = (wpl_spirv){.words = words, .word_count = word_count, .count = 1};
    if (word_count <= WPL_SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber ||
        words[3] > MAX_ID_BOUND)
        return damaged();

    wpl_heap *heap = &module->heap;
    module->id_bound = words[3];
    module->ids = wpl_heap_allocate(heap, module->id_bound * sizeof *module->ids);
    module->instructions = wpl_heap_allocate(heap, word_count * sizeof *module->instructions);
    module->earlier_note = wpl_heap_allocate(heap, word_count * sizeof *module->earlier_note);
    if (!module->ids || !module->instructions || !module->earlier_note) return WPL_ERROR_MEMORY;

    module->instructions[0] = nothing;
    for (size_t at = WPL_SPIRV_HEADER_WORDS; at < word_count; at += wpl_word_count(&words[at])) {
        if (wpl_word_count(&words[at]) - 1 >= word_count - at) return damaged();
        WPL_TRY(add_instruction(module, &words[at]));
    }
    return pick_entry_point(module);
}

/* What follows the id and member in the next note of this kind, from `*note` backwards. */
static const uint32_t *next_note(const wpl_spirv *module, uint32_t *note, uint32_t member,
                                 SpvOp for_itself, SpvOp for_member) {
    while (*note) {
        const uint32_t *op = module->instructions[*note];
        *note = module->earlier_note[*note];
        if (member == WPL_ITSELF && wpl_opcode(op) == for_itself) return &op[2];
        if (wpl_opcode(op) == for_member && op[2] == member) return &op[3];
    }
    return NULL;
}

const char *wpl_spirv_name(const wpl_spirv *module, uint32_t id, uint32_t member) {
    uint32_t note = module->ids[id].last_note;
    const uint32_t *name = next_note(module, &note, member, SpvOpName, SpvOpMemberName);
    return name ? (const char *)name : "";
}

const uint32_t *wpl_spirv_decoration(const wpl_spirv *module, uint32_t id, uint32_t member,
                                     SpvDecoration decoration) {
    for (uint32_t note = module->ids[id].last_note; note;) {
        const uint32_t *found =
            next_note(module, &note, member, SpvOpDecorate, SpvOpMemberDecorate);
        if (found && found[0] == (uint32_t)decoration) return found + 1;
    }
    return NULL;
}

uint32_t wpl_spirv_decorated(const wpl_spirv *module, uint32_t id, uint32_t member,
                             SpvDecoration decoration) {
    const uint32_t *operands = wpl_spirv_decoration(module, id, member, decoration);
    return operands ? operands[0] : 0;
}

wpl_type wpl_spirv_scalar(const wpl_spirv *module, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(module, type);
    switch (wpl_opcode(op)) {
    case SpvOpTypeBool: return WPL_BOOL;
    case SpvOpTypePointer: return WPL_ADDRESS;
    case SpvOpTypeFloat:
        /* A further operand names another encoding, such as bfloat16: the host sees its bits. */
        if (wpl_word_count(op) > 3) return op[2] == 8 ? WPL_U8 : WPL_U16;
        return op[2] == 16 ? WPL_F16 : op[2] == 32 ? WPL_F32 : WPL_F64;
    case SpvOpTypeInt:
        if (op[2] == 8) return op[3] ? WPL_I8 : WPL_U8;
        if (op[2] == 16) return op[3] ? WPL_I16 : WPL_U16;
        if (op[2] == 32) return op[3] ? WPL_I32 : WPL_U32;
        return op[3] ? WPL_I64 : WPL_U64;
    default: return WPL_STRUCT;
    }
}
