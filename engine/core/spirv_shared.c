/* Adds up shared memory as Vulkan bounds it: by the std430 rules, with a bool as four bytes. */
#include "spirv_module.h"

static const uint64_t BEYOND_ANY_LIMIT = UINT32_MAX;

static void measure_struct(const wpl_spirv *module, const uint32_t *op, wpl_spirv_id *type) {
    for (uint32_t i = 2; i < wpl_word_count(op); i++) {
        const wpl_spirv_id *member = &module->ids[op[i]];
        const uint64_t alignment = WPL_MAX(member->shared_alignment, 1);
        const uint32_t *offset = wpl_spirv_decoration(module, op[1], i - 2, SpvDecorationOffset);
        const uint64_t start = offset ? *offset : wpl_align_up(type->shared_size, alignment);
        type->shared_size = WPL_MAX(type->shared_size, start + member->shared_size);
        type->shared_alignment = WPL_MAX(type->shared_alignment, alignment);
    }
}

static void measure_type(wpl_spirv *module, const uint32_t *op) {
    const SpvOp code = wpl_opcode(op);
    wpl_spirv_id *type = &module->ids[op[1]];
    type->shared_size = wpl_type_size(wpl_spirv_scalar(module, op[1]));
    type->shared_alignment = WPL_MAX(type->shared_size, 1);
    if (code == SpvOpTypeStruct) {
        measure_struct(module, op, type);
    } else if (code == SpvOpTypeVector) {
        const uint64_t scalar = module->ids[op[2]].shared_alignment;
        type->shared_size = scalar * op[3];
        type->shared_alignment = scalar * (op[3] == 3 ? 4 : op[3]);
    } else if (code == SpvOpTypeMatrix || code == SpvOpTypeArray) {
        const wpl_spirv_id *part = &module->ids[op[2]];
        const uint64_t count = code == SpvOpTypeMatrix ? op[3] : module->ids[op[3]].lanes[0];
        uint64_t stride = wpl_spirv_decorated(module, op[1], WPL_ITSELF, SpvDecorationArrayStride);
        type->shared_alignment = WPL_MAX(part->shared_alignment, 1);
        if (stride == 0) stride = wpl_align_up(part->shared_size, type->shared_alignment);
        type->shared_size = WPL_MIN(count, BEYOND_ANY_LIMIT) * WPL_MIN(stride, BEYOND_ANY_LIMIT);
    }
    type->shared_size = WPL_MIN(type->shared_size, BEYOND_ANY_LIMIT);
}

uint64_t wpl_spirv_shared_memory(wpl_spirv *module) {
    uint64_t plain = 0, largest_block = 0; /* blocks lie on top of each other */
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        const SpvOp code = wpl_opcode(op);
        if (code >= SpvOpTypeBool && code <= SpvOpTypePointer) measure_type(module, op);
        if (code != SpvOpVariable || op[3] != SpvStorageClassWorkgroup || !module->ids[op[2]].use)
            continue;
        const uint32_t id = wpl_spirv_pointee(module, op);
        const wpl_spirv_id *type = &module->ids[id];
        if (wpl_spirv_decoration(module, id, WPL_ITSELF, SpvDecorationBlock))
            largest_block = WPL_MAX(largest_block, type->shared_size);
        else
            plain = wpl_align_up(plain, WPL_MAX(type->shared_alignment, 1)) + type->shared_size;
    }
    return WPL_MIN(plain + largest_block, BEYOND_ANY_LIMIT);
}
