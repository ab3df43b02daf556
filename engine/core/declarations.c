/* SPIRV-Cross can neither specialize a module nor read types that are newer than it is, such as
 * cooperative matrices. So it gets the declarations alone, with each integer constant at its final
 * value and a stand-in for each type that no resource can hold. */
#include "declarations.h"

#include <stdlib.h>

typedef WPL_ARRAY(uint32_t) word_list;

static wpl_result put(word_list *out, SpvOp code, const uint32_t *operands, uint32_t count) {
    WPL_TRY(WPL_RESERVE(*out, count + 1));
    out->items[out->count++] = (count + 1) << SpvWordCountShift | code;
    memcpy(out->items + out->count, operands, count * sizeof *operands);
    out->count += count;
    return WPL_OK;
}

static wpl_result put_type(const wpl_spirv *module, const uint32_t *op, word_list *out) {
    const SpvOp code = wpl_opcode(op);
    const uint32_t count = wpl_word_count(op);
    if (code == SpvOpTypeFloat && count > 3) /* bfloat16 and the like: the host sees their bits */
        return put(out, SpvOpTypeInt, (const uint32_t[]){op[1], op[2], 0}, 3);
    const uint32_t first = code == SpvOpTypePointer ? 3 : 2;
    const uint32_t end = code == SpvOpTypeStruct ? count : code >= SpvOpTypeArray ? first + 1 : 0;
    for (uint32_t i = first; i < end; i++)
        if (wpl_opcode(wpl_spirv_find(module, op[i])) == SpvOpNop)
            WPL_TRY(put(out, SpvOpTypeBool, &op[i], 1));
    return put(out, code, op + 1, count - 1);
}

static wpl_result put_declaration(const wpl_spirv *module, const uint32_t *op, word_list *out) {
    const SpvOp code = wpl_opcode(op);
    switch (code) {
    case SpvOpConstant:
    case SpvOpSpecConstant:
    case SpvOpSpecConstantOp: {
        const uint32_t value = (uint32_t)module->ids[op[2]].lanes[0];
        const uint32_t *type = wpl_spirv_find(module, op[1]);
        if (wpl_opcode(type) != SpvOpTypeInt) return WPL_OK;
        return put(out, SpvOpConstant, (const uint32_t[]){op[1], op[2], value, 0},
                   3 + (type[2] > 32));
    }
    case SpvOpVariable: return put(out, code, op + 1, 3); /* less any initializer */
    case SpvOpEntryPoint:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpTypeForwardPointer: return put(out, code, op + 1, wpl_word_count(op) - 1);
    default:
        if (code < SpvOpTypeVoid || code > SpvOpTypePointer) return WPL_OK;
        return put_type(module, op, out);
    }
}

static wpl_result extract(const wpl_spirv *module, word_list *out) {
    enum { SPIRV_1_3 = 0x10300 }; /* from 1.4 on, SPIRV-Cross hides what the code does not use */
    WPL_TRY(WPL_RESERVE(*out, WPL_SPIRV_HEADER_WORDS));
    memcpy(out->items, module->words, WPL_SPIRV_HEADER_WORDS * sizeof *out->items);
    out->items[1] = SPIRV_1_3;
    out->count = WPL_SPIRV_HEADER_WORDS;
    for (uint32_t i = 1; i < module->first_function; i++)
        WPL_TRY(put_declaration(module, module->instructions[i], out));
    return WPL_OK;
}

static wpl_result parse(wpl_declarations *declared, const word_list *words) {
    spvc_parsed_ir parsed;
    if (spvc_context_create(&declared->context) != SPVC_SUCCESS)
        return wpl_fail(WPL_ERROR_MEMORY, "out of host memory");
    if (spvc_context_parse_spirv(declared->context, words->items, words->count, &parsed) ||
        spvc_context_create_compiler(declared->context, SPVC_BACKEND_NONE, parsed,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &declared->compiler) ||
        spvc_compiler_create_shader_resources(declared->compiler, &declared->resources))
        return wpl_fail(WPL_ERROR_COMPILE, "SPIRV-Cross cannot reflect it: %s",
                        spvc_context_get_last_error_string(declared->context));
    return WPL_OK;
}

wpl_result wpl_declarations_open(wpl_declarations *declared, const wpl_spirv *module) {
    *declared = (wpl_declarations){.module = module};
    word_list words = {0};
    wpl_result result = extract(module, &words);
    if (result == WPL_OK) result = parse(declared, &words);
    free(words.items);
    return result;
}

void wpl_declarations_close(wpl_declarations *declared) {
    if (declared->context) spvc_context_destroy(declared->context);
}

size_t wpl_declared_resources(const wpl_declarations *declared, spvc_resource_type kind,
                              const spvc_reflected_resource **resources) {
    size_t count = 0;
    spvc_resources_get_resource_list_for_type(declared->resources, kind, resources, &count);
    return count;
}

wpl_type wpl_declared_scalar(spvc_type type) {
    switch (spvc_type_get_basetype(type)) {
    case SPVC_BASETYPE_INT8: return WPL_I8;
    case SPVC_BASETYPE_UINT8: return WPL_U8;
    case SPVC_BASETYPE_INT16: return WPL_I16;
    case SPVC_BASETYPE_UINT16: return WPL_U16;
    case SPVC_BASETYPE_INT32: return WPL_I32;
    case SPVC_BASETYPE_UINT32: return WPL_U32;
    case SPVC_BASETYPE_INT64: return WPL_I64;
    case SPVC_BASETYPE_UINT64: return WPL_U64;
    case SPVC_BASETYPE_FP16: return WPL_F16;
    case SPVC_BASETYPE_FP32: return WPL_F32;
    case SPVC_BASETYPE_FP64: return WPL_F64;
    default: return WPL_STRUCT;
    }
}
