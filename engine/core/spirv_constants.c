/* Works out a module's constants as the driver will, since sizes depend on them. */
#include "spirv_module.h"

#include "error.h"

enum { LANES = 4, OP_MATRIX_LENGTH = 4460 };

static uint32_t lane_count(const wpl_spirv *module, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(module, type);
    return wpl_opcode(op) == SpvOpTypeVector ? WPL_MIN(op[3], LANES) : 1;
}

static uint32_t bit_width(const wpl_spirv *module, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(module, type);
    const wpl_type scalar =
        wpl_spirv_scalar(module, wpl_opcode(op) == SpvOpTypeVector ? op[2] : type);
    return scalar == WPL_STRUCT ? 64 : 8 * wpl_type_size(scalar);
}

static uint64_t truncated(uint64_t bits, uint32_t width) {
    return bits & UINT64_MAX >> (64 - width);
}

static int64_t sign_extended(uint64_t bits, uint32_t width) {
    const uint64_t sign = (uint64_t)1 << (width - 1);
    return (int64_t)((bits ^ sign) - sign);
}

static bool divide(SpvOp code, uint64_t a, uint64_t b, int64_t sa, int64_t sb, uint64_t *out) {
    if (b == 0 || (sa == INT64_MIN && sb == -1)) return false;
    const int64_t remainder = sa % sb;
    const bool wraps = code == SpvOpSMod && remainder != 0 && (remainder < 0) != (sb < 0);
    *out = code == SpvOpUDiv   ? a / b
           : code == SpvOpUMod ? a % b
           : code == SpvOpSDiv ? (uint64_t)(sa / sb)
                               : (uint64_t)(remainder + (wraps ? sb : 0));
    return true;
}

/* One lane of an operation on operands of `width` bits. False where the result is undefined. */
static bool compute(SpvOp code, const uint64_t in[3], uint32_t width, uint64_t *out) {
    const uint64_t a = in[0], b = in[1];
    const int64_t sa = sign_extended(a, width), sb = sign_extended(b, width);
    switch (code) {
    case SpvOpUConvert: *out = a; break;
    case SpvOpSConvert: *out = (uint64_t)sa; break;
    case SpvOpSNegate: *out = 0 - a; break;
    case SpvOpNot: *out = ~a; break;
    case SpvOpIAdd: *out = a + b; break;
    case SpvOpISub: *out = a - b; break;
    case SpvOpIMul: *out = a * b; break;
    case SpvOpUDiv:
    case SpvOpUMod:
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: return divide(code, a, b, sa, sb, out);
    case SpvOpShiftLeftLogical: *out = a << b % 64; break;
    case SpvOpShiftRightLogical: *out = a >> b % 64; break;
    case SpvOpShiftRightArithmetic: *out = (uint64_t)(sa >> b % 64); break;
    case SpvOpLogicalOr:
    case SpvOpBitwiseOr: *out = a | b; break;
    case SpvOpLogicalAnd:
    case SpvOpBitwiseAnd: *out = a & b; break;
    case SpvOpBitwiseXor: *out = a ^ b; break;
    case SpvOpLogicalNot: *out = !a; break;
    case SpvOpLogicalEqual:
    case SpvOpIEqual: *out = a == b; break;
    case SpvOpLogicalNotEqual:
    case SpvOpINotEqual: *out = a != b; break;
    case SpvOpULessThan: *out = a < b; break;
    case SpvOpSLessThan: *out = sa < sb; break;
    case SpvOpUGreaterThan: *out = a > b; break;
    case SpvOpSGreaterThan: *out = sa > sb; break;
    case SpvOpULessThanEqual: *out = a <= b; break;
    case SpvOpSLessThanEqual: *out = sa <= sb; break;
    case SpvOpUGreaterThanEqual: *out = a >= b; break;
    case SpvOpSGreaterThanEqual: *out = sa >= sb; break;
    default: return false;
    }
    return true;
}

static bool lane_of(const wpl_spirv *module, uint32_t id, uint32_t lane, uint64_t *bits) {
    if (id >= module->id_bound || !module->ids[id].known) return false;
    const uint32_t lanes = lane_count(module, wpl_spirv_find(module, id)[1]);
    *bits = module->ids[id].lanes[WPL_MIN(lane, lanes - 1)];
    return true;
}

static bool extract(const wpl_spirv *module, const uint32_t *op, uint32_t lane, uint64_t *out) {
    uint32_t from = op[4];
    for (uint32_t i = 5; i < wpl_word_count(op); i++) {
        if (lane_of(module, from, op[i], out)) return true;
        const uint32_t *whole = wpl_spirv_find(module, from);
        const SpvOp code = wpl_opcode(whole);
        if (code != SpvOpConstantComposite && code != SpvOpSpecConstantComposite) return false;
        if (op[i] >= wpl_word_count(whole) - 3) return false;
        from = whole[3 + op[i]];
    }
    return lane_of(module, from, lane, out);
}

static bool evaluate_operation(const wpl_spirv *module, const uint32_t *op, uint32_t lane,
                               uint64_t *out) {
    const SpvOp code = (SpvOp)op[3];
    const uint32_t *operands = &op[4], first_type = wpl_spirv_find(module, operands[0])[1];
    uint64_t in[3] = {0};
    *out = 1; /* only the driver knows a matrix's length, and no block's size can depend on it */
    if (op[3] == SpvOpCooperativeMatrixLengthNV || op[3] == OP_MATRIX_LENGTH) return true;
    if (code == SpvOpCompositeExtract) return extract(module, op, lane, out);
    if (code == SpvOpSelect) /* the side not taken may be undefined, as in n > 0 ? m / n : 1 */
        return lane_of(module, operands[0], lane, in) &&
               lane_of(module, operands[in[0] ? 1 : 2], lane, out);
    if (code == SpvOpVectorShuffle) {
        const uint32_t pick = operands[2 + lane], in_first = lane_count(module, first_type);
        return pick < in_first ? lane_of(module, operands[0], pick, out)
                               : lane_of(module, operands[1], pick - in_first, out);
    }
    for (uint32_t i = 0; i < WPL_COUNT(in) && 4 + i < wpl_word_count(op); i++)
        if (!lane_of(module, operands[i], lane, &in[i])) return false;
    return compute(code, in, bit_width(module, first_type), out);
}

static bool evaluate(const wpl_spirv *module, const uint32_t *op, uint32_t lane, uint64_t *out) {
    switch (wpl_opcode(op)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue: *out = 1; return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull: *out = 0; return true;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        *out = op[3] | (wpl_word_count(op) > 4 ? (uint64_t)op[4] << 32 : 0);
        return true;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
        return lane_count(module, op[1]) > 1 && lane_of(module, op[3 + lane], 0, out);
    case SpvOpSpecConstantOp: return evaluate_operation(module, op, lane, out);
    default: return false;
    }
}

void wpl_spirv_specialize(wpl_spirv *module, const wpl_constant *constants, size_t count) {
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) < SpvOpConstantTrue || wpl_opcode(op) > SpvOpSpecConstantOp) continue;
        wpl_spirv_id *id = &module->ids[op[2]];
        bool known = true;
        for (uint32_t lane = 0; lane < lane_count(module, op[1]); lane++) {
            known = known && evaluate(module, op, lane, &id->lanes[lane]);
            id->lanes[lane] = truncated(id->lanes[lane], bit_width(module, op[1]));
        }
        id->known = known;

        const uint32_t *spec = wpl_spirv_decoration(module, op[2], WPL_ITSELF, SpvDecorationSpecId);
        for (size_t given = 0; spec && given < count; given++)
            if (constants[given].id == *spec) id->lanes[0] = constants[given].bits;
    }
}

static wpl_result size_from(const wpl_spirv *module, uint32_t id, const char *what,
                            uint32_t *size) {
    uint64_t bits;
    if (!lane_of(module, id, 0, &bits))
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "%s has no value with these constants; look for a division by zero", what);
    const int64_t value = sign_extended(bits, bit_width(module, wpl_spirv_find(module, id)[1]));
    if (value < 1 || value > INT32_MAX)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "%s comes to %lld with these constants; it must be "
                        "from 1 to 2^31 - 1",
                        what, (long long)value);
    *size = (uint32_t)value;
    return WPL_OK;
}

wpl_result wpl_spirv_check_lengths(const wpl_spirv *module) {
    for (uint32_t i = 1, length; i < module->first_function; i++)
        if (wpl_opcode(module->instructions[i]) == SpvOpTypeArray)
            WPL_TRY(size_from(module, module->instructions[i][3], "an array's length", &length));
    return WPL_OK;
}

static const uint32_t *execution_mode(const wpl_spirv *module, SpvExecutionMode mode) {
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        const bool is_mode =
            wpl_opcode(op) == SpvOpExecutionMode || wpl_opcode(op) == SpvOpExecutionModeId;
        if (is_mode && op[1] == module->entry_point && op[2] == (uint32_t)mode) return &op[3];
    }
    return NULL;
}

uint32_t wpl_spirv_group_size_id(const wpl_spirv *module, uint32_t axis) {
    /* The built-in, where there is one, overrides the execution mode. */
    for (uint32_t i = 1; i < module->first_function; i++) {
        const uint32_t *op = module->instructions[i];
        if (wpl_opcode(op) != SpvOpDecorate || op[2] != SpvDecorationBuiltIn ||
            op[3] != SpvBuiltInWorkgroupSize)
            continue;
        const uint32_t *size = wpl_spirv_find(module, op[1]);
        if (wpl_word_count(size) == 6) return size[3 + axis];
    }
    const uint32_t *ids = execution_mode(module, SpvExecutionModeLocalSizeId);
    return ids ? ids[axis] : 0;
}

wpl_result wpl_spirv_group_size(const wpl_spirv *module, uint32_t size[3]) {
    const uint32_t *literals = execution_mode(module, SpvExecutionModeLocalSize);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t id = wpl_spirv_group_size_id(module, axis);
        size[axis] = literals ? literals[axis] : 0;
        if (id) WPL_TRY(size_from(module, id, "the workgroup's size", &size[axis]));
        if (size[axis] == 0)
            return wpl_fail(WPL_ERROR_COMPILE, "the SPIR-V gives its workgroup no size");
    }
    return WPL_OK;
}
