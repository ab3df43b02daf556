#include "reflect.h"

#include "layout.h"

#include <stdlib.h>

wpl_result wpl_reflect_name(wpl_reflector *reflector, const char *text, bool indexed,
                            wpl_name name) {
    if (!*text) return WPL_OK;
    wpl_heap *heap = &reflector->program->heap;
    name.text = indexed ? wpl_heap_print(heap, "%s[%u]", text, name.target.parameter->array_index)
                        : wpl_heap_print(heap, "%s", text);
    if (!name.text) return WPL_ERROR_MEMORY;
    WPL_TRY(WPL_RESERVE(reflector->names, 1));
    reflector->names.items[reflector->names.count++] = name;
    return WPL_OK;
}

wpl_result wpl_reflect_block_names(wpl_reflector *reflector, const char *instance, bool indexed,
                                   const wpl_parameter *parameter, const wpl_layout *layout) {
    wpl_name name = {.rank = WPL_NAME_GLOBAL, .whole = true, .target = {parameter, layout, 0}};
    WPL_TRY(wpl_reflect_name(reflector, instance, indexed, name));
    name.rank = WPL_NAME_BLOCK;
    WPL_TRY(wpl_reflect_name(reflector, layout->name, indexed, name));

    const bool stripped = !*layout->name; /* the members of such a block have made-up names */
    for (uint32_t i = 0; i < layout->member_count && !indexed && !stripped; i++) {
        const wpl_layout *member = &layout->members[i];
        name.whole = layout->member_count == 1;
        name.rank = *instance ? WPL_NAME_MEMBER : WPL_NAME_GLOBAL;
        if (parameter->kind != WPL_PARAMETER_STORAGE_BUFFER)
            name.target = (wpl_target){parameter, member, member->offset};
        else if (!name.whole)
            name.rank = WPL_NAME_INSIDE_BUFFER;
        WPL_TRY(wpl_reflect_name(reflector, member->name, false, name));
    }
    return WPL_OK;
}

/* The one that the code uses, or else any. */
static const spvc_reflected_resource *find_push_block(const wpl_reflector *reflector) {
    const spvc_reflected_resource *blocks, *found = NULL;
    const size_t count =
        wpl_declared_resources(&reflector->declared, SPVC_RESOURCE_TYPE_PUSH_CONSTANT, &blocks);
    for (size_t i = 0; i < count; i++)
        if (!found || reflector->module->ids[blocks[i].id].use) found = &blocks[i];
    return found;
}

static wpl_result reflect_push_block(wpl_reflector *reflector) {
    const wpl_spirv *module = reflector->module;
    wpl_program *program = reflector->program;
    const spvc_reflected_resource *variable = find_push_block(reflector);
    if (!variable) return WPL_OK;
    const wpl_layout *layout =
        wpl_layout_reflect(&reflector->declared, variable->base_type_id, &program->heap);
    if (!layout) return wpl_last_result();

    wpl_parameter *block = &reflector->parameters[program->info.parameter_count++];
    *block = (wpl_parameter){.kind = WPL_PARAMETER_PUSH_BLOCK,
                             .reads = module->ids[variable->id].use != 0,
                             .layout = layout};
    program->push_size = (uint32_t)WPL_MIN(wpl_align_up(layout->size, 4), UINT32_MAX);
    const wpl_name made_up = {.rank = WPL_NAME_NUMBER, .whole = true, .target = {block, layout, 0}};
    WPL_TRY(wpl_reflect_name(reflector, "push", false, made_up));
    return wpl_reflect_block_names(
        reflector, spvc_compiler_get_name(reflector->declared.compiler, variable->id), false, block,
        layout);
}

static wpl_result place_values(wpl_program *program) {
    enum { BLOCK_ALIGNMENT = 16, MAX_VALUE_SIZE = 1 << 24 };
    uint64_t size = wpl_align_up(program->push_size, BLOCK_ALIGNMENT);
    for (uint32_t i = 0; i < program->binding_count; i++) {
        const wpl_parameter *binding = &program->info.parameters[i];
        if (binding->kind != WPL_PARAMETER_UNIFORM_BUFFER) continue;
        program->value_offsets[i] = (uint32_t)size;
        size += wpl_align_up(binding->layout->size, BLOCK_ALIGNMENT);
    }
    if (size > MAX_VALUE_SIZE)
        return wpl_fail(WPL_ERROR_LIMIT,
                        "its uniform and push blocks take %llu bytes, more than "
                        "%d; use storage buffers",
                        (unsigned long long)size, MAX_VALUE_SIZE);
    program->value_size = (uint32_t)size;
    program->needed_values = wpl_heap_allocate(&program->heap, (size_t)size);
    return program->needed_values ? WPL_OK : WPL_ERROR_MEMORY;
}

static void mark_needed_values(const wpl_reflector *reflector) {
    const wpl_program *program = reflector->program;
    const wpl_parameter *parameters = reflector->parameters;
    spvc_compiler compiler = reflector->declared.compiler;
    const spvc_reflected_resource *blocks = find_push_block(reflector);
    if (blocks)
        wpl_layout_mark_loaded(reflector->module, blocks->id,
                               parameters[program->binding_count].layout, program->needed_values);
    const size_t count =
        wpl_declared_resources(&reflector->declared, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER, &blocks);
    for (size_t i = 0; i < count; i++) {
        const uint32_t id = blocks[i].id;
        const uint32_t set = spvc_compiler_get_decoration(compiler, id, SpvDecorationDescriptorSet);
        const uint32_t binding = spvc_compiler_get_decoration(compiler, id, SpvDecorationBinding);
        for (uint32_t b = 0; b < program->binding_count && reflector->module->ids[id].use; b++)
            if (parameters[b].set == set && parameters[b].binding == binding)
                wpl_layout_mark_loaded(reflector->module, id, parameters[b].layout,
                                       program->needed_values + program->value_offsets[b]);
    }
}

static wpl_result reflect_everything(wpl_reflector *reflector) {
    WPL_TRY(wpl_declarations_open(&reflector->declared, reflector->module));
    WPL_TRY(wpl_reflect_bindings(reflector));
    WPL_TRY(reflect_push_block(reflector));
    WPL_TRY(place_values(reflector->program));
    mark_needed_values(reflector);
    return wpl_reflect_constants(reflector);
}

static wpl_result list_parameters(wpl_spirv *module, wpl_program *program,
                                  wpl_result (*reflect)(wpl_reflector *)) {
    size_t room = WPL_MAX_BINDINGS + 1;
    for (uint32_t i = 1; i < module->first_function; i++)
        room += wpl_opcode(module->instructions[i]) == SpvOpDecorate &&
                module->instructions[i][2] == SpvDecorationSpecId;
    wpl_reflector reflector = {.module = module, .program = program};
    reflector.parameters = wpl_heap_allocate(&program->heap, room * sizeof(wpl_parameter));
    if (!reflector.parameters) return WPL_ERROR_MEMORY;
    program->info.parameters = reflector.parameters;

    wpl_result result = reflect(&reflector);
    if (result == WPL_OK) result = wpl_index_names(program, reflector.parameters, &reflector.names);
    wpl_declarations_close(&reflector.declared);
    free(reflector.names.items);
    return result;
}

static wpl_result match_constants(const wpl_program *declared, const wpl_kernel_desc *desc,
                                  wpl_constant *constants, uint32_t *count) {
    for (size_t i = 0; i < desc->constant_count; i++) {
        const wpl_arg *arg = &desc->constants[i];
        if (arg->kind == WPL_ARG_NONE) continue;
        wpl_target target;
        if (wpl_resolve(declared, arg->name, &target) != WPL_OK)
            return wpl_fail(WPL_ERROR_ARGUMENT, "among its constants, %s", wpl_last_error());
        wpl_constant constant = {target.parameter->constant_id, target.layout->size, 0};
        WPL_TRY(wpl_store_value(&target, arg, (uint8_t *)&constant.bits));
        for (uint32_t earlier = 0; earlier < *count; earlier++)
            if (constants[earlier].id == constant.id)
                return wpl_fail(WPL_ERROR_ARGUMENT, "the constant '%s' is given twice", arg->name);
        constants[(*count)++] = constant;
    }
    return WPL_OK;
}

static bool has_loop(const wpl_spirv *module) {
    for (uint32_t i = module->first_function; i < module->count; i++)
        if (wpl_opcode(module->instructions[i]) == SpvOpLoopMerge) return true;
    return false;
}

wpl_result wpl_reflect(wpl_spirv *module, const wpl_kernel_desc *desc, wpl_program *program,
                       wpl_constant *constants, uint32_t *constant_count) {
    /* All else may depend on the constants, so their names are resolved on their own first. */
    wpl_program declared = {0};
    wpl_result result = list_parameters(module, &declared, wpl_reflect_constants);
    if (result == WPL_OK) result = match_constants(&declared, desc, constants, constant_count);
    wpl_heap_free(&declared.heap);
    WPL_TRY(result);

    wpl_spirv_specialize(module, constants, *constant_count);
    wpl_spirv_trace_uses(module);
    WPL_TRY(wpl_spirv_check_lengths(module));
    WPL_TRY(wpl_spirv_group_size(module, program->info.group_size));
    program->info.shared_memory = (uint32_t)wpl_spirv_shared_memory(module);
    program->info.loops = has_loop(module);
    return list_parameters(module, program, reflect_everything);
}
