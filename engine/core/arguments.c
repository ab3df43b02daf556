/* Matches a launch's arguments to a kernel's parameters. This is on every launch's path. */
#include "debug.h"
#include "layout.h"
#include "resolve.h"

#include <stdio.h>

typedef struct matcher {
    const wpl_program *program;
    wpl_match *match;
    uint8_t *values, *given;  /* `given` is non-zero for each byte of the values that is set */
    uint64_t bound, by_value; /* a bit for each binding */
} matcher;

#define KIND(name) (1u << WPL_ARG_##name)
static const struct {
    unsigned argument_kinds;
    const char *what, *how;
} kinds[] = {
    [WPL_PARAMETER_STORAGE_BUFFER] = {KIND(BUFFER) | KIND(WINDOW) | KIND(STATUS),
                                      "a storage buffer", "with wpl_buf or wpl_range"},
    [WPL_PARAMETER_UNIFORM_BUFFER] = {KIND(BUFFER), "a uniform block", "as values or with wpl_buf"},
    [WPL_PARAMETER_STORAGE_IMAGE] = {KIND(IMAGE), "a storage image", "with wpl_img"},
    [WPL_PARAMETER_COMBINED_SAMPLER] = {KIND(IMAGE), "a sampled image",
                                        "with wpl_img or wpl_sampled"},
    [WPL_PARAMETER_TEXTURE] = {KIND(IMAGE), "a texture", "with wpl_img"},
    [WPL_PARAMETER_SAMPLER] = {KIND(SAMPLER), "a sampler", "with wpl_sampler"},
    [WPL_PARAMETER_PUSH_BLOCK] = {0, "a push block", "as values"},
    [WPL_PARAMETER_CONSTANT] = {0, "a specialization constant",
                                "in wpl_kernel_desc.constants, when the kernel is made"},
};
#undef KIND

static wpl_result given_twice(const wpl_arg *arg) {
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is given twice, under this name or another",
                    arg->name);
}

static size_t padded_size(uint32_t size) { return ((size_t)size + 15) & ~(size_t)15; }

static wpl_result match_binding(matcher *state, const wpl_arg *arg, const wpl_parameter *parameter,
                                size_t index) {
    if ((unsigned)arg->kind > WPL_ARG_BYTES ||
        !(kinds[parameter->kind].argument_kinds >> arg->kind & 1))
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is %s; give it %s", arg->name,
                        kinds[parameter->kind].what, kinds[parameter->kind].how);
    const uint64_t bit = (uint64_t)1 << index;
    if ((state->bound | state->by_value) & bit) return given_twice(arg);
    state->bound |= bit;
    if (state->program->used_bindings & bit) state->match->bindings[index] = arg;
    return WPL_OK;
}

static wpl_result match_address(matcher *state, const wpl_arg *arg, uint32_t offset) {
    wpl_match *match = state->match;
    if (match->address_count == WPL_MAX_ADDRESSES)
        return wpl_fail(WPL_ERROR_LIMIT, "a launch takes at most %d buffers by address",
                        WPL_MAX_ADDRESSES);
    match->addresses[match->address_count].arg = arg;
    match->addresses[match->address_count++].value_offset = offset;
    return WPL_OK;
}

static bool is_address(const wpl_target *target, const wpl_arg *arg) {
    return arg->kind == WPL_ARG_BUFFER && target->layout->type == WPL_ADDRESS &&
           !target->layout->element;
}

static wpl_result match_value(matcher *state, const wpl_arg *arg, const wpl_target *target,
                              uint32_t block) {
    const wpl_layout *layout = target->layout;
    const uint32_t offset = block + target->offset;
    uint8_t *given = state->given + offset;
    if (arg->kind == WPL_ARG_SCALAR && arg->type == layout->type && layout->size == 4 &&
        layout->rows == 1) { /* the usual case */
        if (*given) return given_twice(arg);
        memset(given, 1, 4);
        memcpy(state->values + offset, arg->as.scalar, 4);
        return WPL_OK;
    }
    WPL_TRY(is_address(target, arg) ? match_address(state, arg, offset)
                                    : wpl_store_value(target, arg, state->values + block));
    const uint32_t extent = wpl_layout_extent(layout);
    if (memchr(given, 1, extent)) return given_twice(arg);
    memset(given, 1, extent);
    return WPL_OK;
}

static void clear_block(matcher *state, uint32_t block, uint32_t size) {
    memset(state->values + block, 0, padded_size(size));
    memset(state->given + block, 0, padded_size(size));
}

static wpl_result match_uniform(matcher *state, const wpl_arg *arg, const wpl_target *target,
                                size_t index) {
    const wpl_layout *whole = target->parameter->layout;
    const bool names_whole =
        target->layout == whole || (whole->member_count == 1 && target->layout == whole->members);
    if (arg->kind < WPL_ARG_SCALAR && names_whole && !is_address(target, arg))
        return match_binding(state, arg, target->parameter, index);

    const uint64_t bit = (uint64_t)1 << index;
    const uint32_t block = state->program->value_offsets[index];
    if (state->bound & bit) return given_twice(arg);
    if (!(state->by_value & bit)) clear_block(state, block, whole->size);
    state->by_value |= bit;
    return match_value(state, arg, target, block);
}

static wpl_result match_argument(matcher *state, const wpl_arg *arg, size_t position) {
    wpl_target target;
    WPL_TRY(wpl_resolve_argument(state->program, position, arg->name, &target));
    const size_t index = (size_t)(target.parameter - state->program->info.parameters);
    switch (target.parameter->kind) {
    case WPL_PARAMETER_PUSH_BLOCK: return match_value(state, arg, &target, 0);
    case WPL_PARAMETER_UNIFORM_BUFFER: return match_uniform(state, arg, &target, index);
    default: return match_binding(state, arg, target.parameter, index);
    }
}

static wpl_result missing(const wpl_program *program, const char *name) {
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is missing; the kernel takes: %s", name,
                    wpl_list_choices(program));
}

/* The member of a struct that holds the byte at `offset`. */
static const wpl_layout *member_at(const wpl_layout *layout, uint32_t offset) {
    const wpl_layout *found = layout->members;
    for (uint32_t i = 0; i < layout->member_count; i++)
        if (layout->members[i].offset <= offset &&
            (found->offset > offset || layout->members[i].offset > found->offset))
            found = &layout->members[i];
    return found;
}

/* Names the part of a block that lacks the byte at `offset`, no finer than it takes. */
static wpl_result missing_value(const matcher *state, const wpl_parameter *block,
                                const uint8_t *given, uint32_t offset) {
    char name[512];
    const wpl_layout *part = member_at(block->layout, offset);
    uint32_t start = part->offset;
    wpl_name_member(state->program, block, part, name, sizeof name);
    while ((part->element || part->members) && memchr(given + start, 1, wpl_layout_extent(part))) {
        const size_t length = strlen(name);
        if (part->element) {
            const uint32_t index = (offset - start) / part->stride;
            snprintf(name + length, sizeof name - length, "[%u]", index);
            start += index * part->stride;
            part = part->element;
        } else {
            part = member_at(part, offset - start);
            snprintf(name + length, sizeof name - length, ".%s", part->name);
            start += part->offset;
        }
    }
    return missing(state->program, name);
}

static wpl_result check_block(const matcher *state, const wpl_parameter *block, uint32_t start) {
    const uint8_t *needed = state->program->needed_values + start, *given = state->given + start;
    for (uint32_t at = 0; at < block->layout->size; at += sizeof(uint64_t)) {
        uint64_t needed_bytes, given_bytes;
        memcpy(&needed_bytes, needed + at, sizeof needed_bytes);
        memcpy(&given_bytes, given + at, sizeof given_bytes);
        if (!(needed_bytes & ~given_bytes)) continue;
        while (needed[at] <= given[at]) at++;
        return missing_value(state, block, given, at);
    }
    return WPL_OK;
}

static wpl_result check_complete(matcher *state) {
    const wpl_program *program = state->program;
    const wpl_parameter *parameters = program->info.parameters;
    uint64_t unbound = program->used_bindings & ~state->bound;
    for (uint32_t i = 0; unbound; i++, unbound >>= 1) {
        if (!(unbound & 1)) continue;
        if (!(state->by_value >> i & 1)) return missing(program, parameters[i].name);
        WPL_TRY(check_block(state, &parameters[i], program->value_offsets[i]));
    }
    return program->push_size ? check_block(state, &parameters[program->binding_count], 0) : WPL_OK;
}

wpl_result wpl_match_arguments(const wpl_program *program, const wpl_arg *args, size_t count,
                               wpl_match *match, uint8_t *values) {
    if (!program->pipeline)
        return wpl_fail(WPL_ERROR_ARGUMENT, "it was made with reflect_only, so it cannot run");
    matcher state = {program, match, values, values + program->value_size, 0, 0};
    if (program->push_size) clear_block(&state, 0, program->push_size);
    memset(match->bindings, 0, program->binding_count * sizeof *match->bindings);
    match->address_count = 0;
    if (program->debug) {
        match->bindings[program->debug->parameter] = &program->debug->argument;
        state.bound = (uint64_t)1 << program->debug->parameter;
    }
    for (size_t i = 0; i < count; i++)
        if (args[i].kind != WPL_ARG_NONE) WPL_TRY(match_argument(&state, &args[i], i));
    return check_complete(&state);
}
