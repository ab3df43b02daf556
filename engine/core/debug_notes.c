/* The function that a site calls. In GLSL it would read:
 *
 *     void note(bool condition, uint site, uint value...) {
 *         if (!condition || atomicLoad(block[COUNTER]) >= MOST_COUNTED) return;
 *         uint slot = atomicAdd(block[COUNTER], 1);
 *         if (slot >= KEPT) return;
 *         block[ANY] = 1;
 *         records[slot] = {site, gl_WorkGroupID, gl_LocalInvocationID, value...};
 *     }
 */
#include "debug.h"

/* The ids that all of the functions use. */
typedef struct scene {
    wpl_editor *editor;
    uint32_t nothing, boolean, word, word_pointer;
    uint32_t block, scope, relaxed;
    struct {
        uint32_t variable, type, scalar;
    } built_ins[2];
} scene;

void wpl_note_call(wpl_note_writer *writer, bool is_print, uint32_t condition, uint32_t site,
                   const uint32_t *words, uint32_t count) {
    wpl_editor *editor = writer->editor;
    uint32_t *function = &writer->functions[is_print][count];
    if (!*function) *function = wpl_edit_id(editor);
    uint32_t operands[3 + WPL_MAX_PRINTED_WORDS] = {*function, condition,
                                                    wpl_edit_uint(editor, site)};
    memcpy(operands + 3, words, count * sizeof *words);
    wpl_edit_value(editor, &editor->code, SpvOpFunctionCall,
                   wpl_edit_type(editor, SpvOpTypeVoid, NULL, 0), operands, 3 + count);
}

static bool lists(const uint32_t *entry_point, uint32_t variable) {
    const size_t first = 4 + strlen((const char *)&entry_point[3]) / sizeof(uint32_t);
    for (size_t i = first; i < wpl_word_count(entry_point); i++)
        if (entry_point[i] == variable) return true;
    return false;
}

static void find_built_in(scene *ids, SpvBuiltIn which, size_t slot) {
    wpl_editor *editor = ids->editor;
    const wpl_spirv *module = editor->module;
    const uint32_t *entry_point = NULL;
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) == SpvOpEntryPoint && op[2] == module->entry_point) entry_point = op;
        if (wpl_opcode(op) != SpvOpVariable || !entry_point || !lists(entry_point, op[2]) ||
            wpl_spirv_decorated(module, op[2], WPL_ITSELF, SpvDecorationBuiltIn) != (uint32_t)which)
            continue;
        ids->built_ins[slot].variable = op[2];
        ids->built_ins[slot].type = wpl_spirv_pointee(module, op);
        ids->built_ins[slot].scalar = wpl_spirv_find(module, ids->built_ins[slot].type)[2];
        return;
    }
    ids->built_ins[slot].scalar = ids->word;
    ids->built_ins[slot].type = WPL_TYPE(editor, Vector, ids->word, 3);
    ids->built_ins[slot].variable =
        wpl_edit_variable(editor, SpvStorageClassInput, ids->built_ins[slot].type);
    WPL_DECORATE(editor, ids->built_ins[slot].variable, SpvDecorationBuiltIn, which);
}

static uint32_t free_binding(const wpl_spirv *module) {
    uint32_t binding = 0;
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) == SpvOpDecorate && op[2] == SpvDecorationBinding &&
            wpl_spirv_decorated(module, op[1], WPL_ITSELF, SpvDecorationDescriptorSet) == 0)
            binding = WPL_MAX(binding, op[3] + 1);
    }
    return binding;
}

static uint32_t declare_block(wpl_editor *editor, uint32_t word, uint32_t binding) {
    const uint32_t array = wpl_edit_id(editor), type = wpl_edit_id(editor);
    wpl_edit_put(editor, &editor->globals, SpvOpTypeRuntimeArray, WPL_WORDS(array, word));
    wpl_edit_put(editor, &editor->globals, SpvOpTypeStruct, WPL_WORDS(type, array));
    const uint32_t block = wpl_edit_variable(editor, SpvStorageClassStorageBuffer, type);
    WPL_DECORATE(editor, array, SpvDecorationArrayStride, sizeof(uint32_t));
    WPL_DECORATE(editor, type, SpvDecorationBlock);
    wpl_edit_put(editor, &editor->decorations, SpvOpMemberDecorate,
                 WPL_WORDS(type, 0, SpvDecorationOffset, 0));
    WPL_DECORATE(editor, block, SpvDecorationDescriptorSet, 0);
    WPL_DECORATE(editor, block, SpvDecorationBinding, binding);
    wpl_edit_name(editor, block, "wpl_debug");
    return block;
}

/* Under Vulkan's memory model, the device's scope is a feature of its own. */
static SpvScope widest_scope(const wpl_spirv *module) {
    for (uint32_t i = 1; i < module->first_function; i++)
        if (wpl_opcode(module->instructions[i]) == SpvOpMemoryModel &&
            module->instructions[i][2] == SpvMemoryModelVulkan)
            return SpvScopeQueueFamily;
    return SpvScopeDevice;
}

static void return_unless(wpl_editor *editor, uint32_t condition) {
    const uint32_t leave = wpl_edit_id(editor), go_on = wpl_edit_id(editor);
    WPL_DO(editor, SelectionMerge, go_on, SpvSelectionControlMaskNone);
    WPL_DO(editor, BranchConditional, condition, go_on, leave);
    WPL_DO(editor, Label, leave);
    wpl_edit_put(editor, &editor->code, SpvOpReturn, NULL, 0);
    WPL_DO(editor, Label, go_on);
}

static uint32_t word_at(const scene *ids, uint32_t index) {
    return WPL_OP(ids->editor, AccessChain, ids->word_pointer, ids->block,
                  wpl_edit_uint(ids->editor, 0), index);
}

/* Opens the function, and puts its parameters but for the condition where a record has them. */
static uint32_t begin_function(const scene *ids, uint32_t function, uint32_t count,
                               uint32_t *record) {
    wpl_editor *editor = ids->editor;
    uint32_t signature[3 + WPL_MAX_PRINTED_WORDS] = {ids->nothing, ids->boolean};
    for (uint32_t i = 0; i <= count; i++) signature[2 + i] = ids->word;
    const uint32_t type = wpl_edit_type(editor, SpvOpTypeFunction, signature, 3 + count);
    WPL_DO(editor, Function, ids->nothing, function, SpvFunctionControlMaskNone, type);
    const uint32_t condition =
        wpl_edit_value(editor, &editor->code, SpvOpFunctionParameter, ids->boolean, NULL, 0);
    for (uint32_t i = 0; i <= count; i++)
        record[i == 0 ? WPL_RECORD_SITE : WPL_RECORD_VALUES + i - 1] =
            wpl_edit_value(editor, &editor->code, SpvOpFunctionParameter, ids->word, NULL, 0);
    const uint32_t entry = wpl_edit_id(editor);
    WPL_DO(editor, Label, entry);
    return condition;
}

static void load_position(const scene *ids, uint32_t *record) {
    wpl_editor *editor = ids->editor;
    for (uint32_t which = 0; which < WPL_COUNT(ids->built_ins); which++) {
        const uint32_t scalar = ids->built_ins[which].scalar;
        const uint32_t vector =
            WPL_OP(editor, Load, ids->built_ins[which].type, ids->built_ins[which].variable);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t value = WPL_OP(editor, CompositeExtract, scalar, vector, axis);
            record[WPL_RECORD_GROUP + 3 * which + axis] =
                scalar == ids->word ? value : WPL_OP(editor, Bitcast, ids->word, value);
        }
    }
}

static void define_function(const scene *ids, const wpl_debug *debug, uint32_t function,
                            bool is_print, uint32_t count) {
    wpl_editor *editor = ids->editor;
#define NUMBER(value) wpl_edit_uint(editor, value)
    uint32_t record[WPL_RECORD_VALUES + WPL_MAX_PRINTED_WORDS];
    return_unless(editor, begin_function(ids, function, count, record));
    const uint32_t counter = word_at(ids, NUMBER(is_print ? WPL_DEBUG_PRINTS : WPL_DEBUG_FAILURES));
    const uint32_t seen = WPL_OP(editor, AtomicLoad, ids->word, counter, ids->scope, ids->relaxed);
    return_unless(editor, WPL_OP(editor, ULessThan, ids->boolean, seen, NUMBER(WPL_MOST_COUNTED)));
    const uint32_t slot =
        WPL_OP(editor, AtomicIAdd, ids->word, counter, ids->scope, ids->relaxed, NUMBER(1));
    const uint32_t kept = NUMBER(is_print ? WPL_KEPT_PRINTS : WPL_KEPT_FAILURES);
    return_unless(editor, WPL_OP(editor, ULessThan, ids->boolean, slot, kept));

    WPL_DO(editor, Store, word_at(ids, NUMBER(WPL_DEBUG_ANY)), NUMBER(1));
    load_position(ids, record);
    const uint32_t start = WPL_OP(editor, IMul, ids->word, slot, NUMBER(debug->record_words));
    for (uint32_t i = 0; i < WPL_RECORD_VALUES + count; i++) {
        const uint32_t offset = NUMBER(wpl_debug_records(debug, is_print) + i);
        WPL_DO(editor, Store, word_at(ids, WPL_OP(editor, IAdd, ids->word, start, offset)),
               record[i]);
    }
    wpl_edit_put(editor, &editor->code, SpvOpReturn, NULL, 0);
    wpl_edit_put(editor, &editor->code, SpvOpFunctionEnd, NULL, 0);
#undef NUMBER
}

void wpl_note_define(wpl_note_writer *writer, wpl_debug *debug) {
    wpl_editor *editor = writer->editor;
    scene ids = {.editor = editor};
    ids.nothing = wpl_edit_type(editor, SpvOpTypeVoid, NULL, 0);
    ids.boolean = wpl_edit_type(editor, SpvOpTypeBool, NULL, 0);
    ids.word = wpl_edit_uint_type(editor);
    ids.word_pointer = WPL_TYPE(editor, Pointer, SpvStorageClassStorageBuffer, ids.word);
    ids.scope = wpl_edit_uint(editor, widest_scope(editor->module));
    ids.relaxed = wpl_edit_uint(editor, SpvMemorySemanticsMaskNone);
    debug->binding = free_binding(editor->module);
    ids.block = declare_block(editor, ids.word, debug->binding);
    find_built_in(&ids, SpvBuiltInWorkgroupId, 0);
    find_built_in(&ids, SpvBuiltInLocalInvocationId, 1);

    for (uint32_t count = 0; count <= WPL_MAX_PRINTED_WORDS; count++)
        if (writer->functions[false][count] || writer->functions[true][count])
            debug->record_words = WPL_RECORD_VALUES + count;
    for (uint32_t count = 0; count <= WPL_MAX_PRINTED_WORDS; count++)
        for (int is_print = 0; is_print < 2; is_print++)
            if (writer->functions[is_print][count])
                define_function(&ids, debug, writer->functions[is_print][count], is_print, count);
}
