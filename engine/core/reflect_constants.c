/* Specialization constants as parameters. Several may share an id, and are then one parameter. */
#include "reflect.h"

#include <math.h>
#include <stdio.h>

static double half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double magnitude = exponent == 0    ? ldexp(fraction, -24)
                             : exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                                              : ldexp(fraction + 1024, exponent - 25);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static double value_of(uint64_t bits, wpl_type type) {
    const union {
        uint64_t bits;
        float f32;
        double f64;
    } as = {bits};
    switch (type) {
    case WPL_F16: return half_value(bits);
    case WPL_F32: return as.f32;
    case WPL_F64: return as.f64;
    case WPL_I8: return (int8_t)bits;
    case WPL_I16: return (int16_t)bits;
    case WPL_I32: return (int32_t)bits;
    case WPL_I64: return (double)(int64_t)bits;
    default: return (double)bits;
    }
}

static wpl_parameter *parameter_for(wpl_reflector *reflector, uint32_t constant_id) {
    uint32_t *count = &reflector->program->info.parameter_count;
    wpl_parameter *parameters = reflector->parameters;
    for (uint32_t i = 0; i < *count; i++)
        if (parameters[i].kind == WPL_PARAMETER_CONSTANT &&
            parameters[i].constant_id == constant_id)
            return &parameters[i];
    parameters[*count] =
        (wpl_parameter){.kind = WPL_PARAMETER_CONSTANT, .constant_id = constant_id};
    return &parameters[(*count)++];
}

static wpl_result add_constant(wpl_reflector *reflector, const uint32_t *op, uint32_t constant_id,
                               const uint32_t group_size_ids[3]) {
    static const char *const axes[] = {"local_size_x", "local_size_y", "local_size_z"};
    const wpl_spirv *module = reflector->module;
    const char *text = wpl_spirv_name(module, op[2], WPL_ITSELF);
    const wpl_type type = wpl_spirv_scalar(module, op[1]);
    wpl_layout *layout = wpl_heap_allocate(&reflector->program->heap, sizeof *layout);
    if (!layout) return WPL_ERROR_MEMORY;
    *layout = (wpl_layout){
        .name = "", .type = type, .size = wpl_type_size(type), .rows = 1, .columns = 1};

    wpl_parameter *parameter = parameter_for(reflector, constant_id);
    if (parameter->layout && parameter->layout->size != layout->size)
        return wpl_fail(WPL_ERROR_COMPILE,
                        "constants of two sizes share constant_id %u; give "
                        "each its own",
                        constant_id);
    if (!parameter->layout || *text) {
        parameter->layout = layout;
        parameter->constant_value = value_of(module->ids[op[2]].lanes[0], type);
    }
    parameter->reads = true;

    wpl_name name = {.rank = WPL_NAME_GLOBAL, .whole = true, .target = {parameter, layout, 0}};
    WPL_TRY(wpl_reflect_name(reflector, text, false, name));
    name.rank = WPL_NAME_NUMBER;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (group_size_ids[axis] == op[2])
            WPL_TRY(wpl_reflect_name(reflector, axes[axis], false, name));
    char number[16];
    snprintf(number, sizeof number, "#%u", constant_id);
    return wpl_reflect_name(reflector, number, false, name);
}

wpl_result wpl_reflect_constants(wpl_reflector *reflector) {
    const wpl_spirv *module = reflector->module;
    uint32_t group_size_ids[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        group_size_ids[axis] = wpl_spirv_group_size_id(module, axis);
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) < SpvOpSpecConstantTrue || wpl_opcode(op) > SpvOpSpecConstant) continue;
        const uint32_t *id = wpl_spirv_decoration(module, op[2], WPL_ITSELF, SpvDecorationSpecId);
        if (id && *id == WPL_FOLDED_GRID_ID)
            reflector->program->info.folds_grid |= module->ids[op[2]].use != 0;
        else if (id)
            WPL_TRY(add_constant(reflector, op, *id, group_size_ids));
    }
    return WPL_OK;
}
