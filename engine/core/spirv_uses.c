/* Finds what the code does with each variable, whatever its qualifiers say.
 *
 * Uses flow backwards, from a load or store to the pointer it goes through, from that to the
 * pointer it was made of, and from a function's parameter to the caller's argument. An instruction
 * that is not understood counts as reading and writing all that it mentions. */
#include "spirv_module.h"

enum {
    MENTION = WPL_USE_MENTION,
    READ = WPL_USE_MENTION | WPL_USE_READ,
    WRITE = WPL_USE_MENTION | WPL_USE_WRITE,
    ANYTHING = READ | WRITE
};

/* Newer than the oldest spirv.h that we build with. */
enum { OP_MATRIX_LOAD = 4457, OP_MATRIX_STORE = 4458, OP_MATRIX_MULTIPLY_ADD = 4459 };

typedef struct tracer {
    wpl_spirv *module;
    bool changed;
} tracer;

static void mark(tracer *trace, uint32_t id, unsigned use) {
    if (id >= trace->module->id_bound) return;
    uint8_t *marks = &trace->module->ids[id].use;
    trace->changed |= (use & ~(unsigned)*marks) != 0;
    *marks |= (uint8_t)use;
}

static void mark_words(tracer *trace, const uint32_t *op, uint32_t first, uint32_t end,
                       unsigned use) {
    for (uint32_t i = first; i < end && i < wpl_word_count(op); i++) mark(trace, op[i], use);
}

static unsigned use_of_result(const tracer *trace, const uint32_t *op) {
    return trace->module->ids[op[2]].use | MENTION;
}

static bool is_opaque(const wpl_spirv *module, uint32_t type) {
    const uint32_t *op = wpl_spirv_find(module, type);
    if (wpl_opcode(op) == SpvOpTypeArray) op = wpl_spirv_find(module, op[2]);
    return wpl_opcode(op) >= SpvOpTypeImage && wpl_opcode(op) <= SpvOpTypeSampledImage;
}

static void trace_call(tracer *trace, const uint32_t *op) {
    const wpl_spirv *module = trace->module;
    mark(trace, op[3], MENTION);
    uint32_t argument = 4;
    for (uint32_t i = module->ids[op[3]].definition + 1;
         i < module->count && argument < wpl_word_count(op); i++)
        if (wpl_opcode(module->instructions[i]) == SpvOpFunctionParameter)
            mark(trace, op[argument++], use_of_result(trace, module->instructions[i]));
}

/* The words of an instruction that are not literals, as far as they can name a variable. */
static void mark_operands(tracer *trace, const uint32_t *op) {
    const SpvOp code = wpl_opcode(op);
    uint32_t first = 1, end = wpl_word_count(op);
    switch ((unsigned)code) {
    case SpvOpLine:
    case SpvOpFunction:
    case SpvOpFunctionParameter:
    case SpvOpLoopMerge:
    case SpvOpSelectionMerge: end = 0; break;
    case SpvOpSwitch:
    case SpvOpBranchConditional: end = 2; break;
    case SpvOpVariable: first = 4; break;
    case SpvOpExtInst: first = 5; break;
    case SpvOpCompositeExtract: end = 4; break;
    case SpvOpCompositeInsert:
    case SpvOpVectorShuffle: end = 5; break;
    case OP_MATRIX_MULTIPLY_ADD: end = 6; break;
    default:
        if (code >= SpvOpImageSampleImplicitLod && code <= SpvOpImageDrefGather) end = 5;
        if ((code >= SpvOpGroupNonUniformIAdd && code <= SpvOpGroupNonUniformLogicalXor) ||
            code == SpvOpGroupNonUniformBallotBitCount)
            first = 5;
    }
    mark_words(trace, op, first, end, ANYTHING);
}

static void trace_instruction(tracer *trace, const uint32_t *op) {
    const unsigned code = wpl_opcode(op);
    switch (code) {
    case SpvOpLoad:
        mark(trace, op[3], is_opaque(trace->module, op[1]) ? use_of_result(trace, op) : READ);
        break;
    case SpvOpAtomicLoad:
    case SpvOpImageRead:
    case SpvOpCooperativeMatrixLoadNV:
    case OP_MATRIX_LOAD: mark(trace, op[3], READ); break;
    case SpvOpStore: /* a pointer that is stored may go anywhere */
    case SpvOpCopyMemory:
        mark(trace, op[1], WRITE);
        mark(trace, op[2], code == SpvOpStore ? ANYTHING : READ);
        break;
    case SpvOpAtomicStore:
    case SpvOpImageWrite:
    case SpvOpCooperativeMatrixStoreNV:
    case OP_MATRIX_STORE: mark(trace, op[1], WRITE); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpImageTexelPointer:
    case SpvOpCopyObject:
    case SpvOpImage:
    case SpvOpSampledImage:
        mark(trace, op[3], use_of_result(trace, op));
        mark_words(trace, op, 4, UINT32_MAX, MENTION);
        break;
    case SpvOpArrayLength:
    case SpvOpImageQuerySize: mark(trace, op[3], MENTION); break;
    case SpvOpFunctionCall: trace_call(trace, op); break;
    default: mark_operands(trace, op);
    }
}

/* Uses come after definitions, so going backwards settles a function in one sweep. */
static void trace_functions(tracer *trace) {
    const wpl_spirv *module = trace->module;
    uint32_t end = module->count;
    for (uint32_t start = end - 1; start >= module->first_function; start--) {
        const uint32_t *op = module->instructions[start];
        if (wpl_opcode(op) != SpvOpFunction) continue;
        if (module->ids[op[2]].use)
            while (--end > start) trace_instruction(trace, module->instructions[end]);
        end = start;
    }
}

static void trace_constants(tracer *trace) {
    const wpl_spirv *module = trace->module;
    for (uint32_t i = module->first_function - 1; i > 0; i--) {
        const uint32_t *op = module->instructions[i];
        const SpvOp code = wpl_opcode(op);
        if (code != SpvOpSpecConstantOp && code != SpvOpSpecConstantComposite) continue;
        if (!module->ids[op[2]].use) continue;
        const uint32_t first = code == SpvOpSpecConstantOp ? 4 : 3;
        for (uint32_t word = first; word < wpl_word_count(op); word++)
            if (wpl_opcode(wpl_spirv_find(module, op[word])) == SpvOpSpecConstant ||
                wpl_opcode(wpl_spirv_find(module, op[word])) == SpvOpSpecConstantComposite ||
                wpl_opcode(wpl_spirv_find(module, op[word])) == SpvOpSpecConstantOp)
                mark(trace, op[word], MENTION);
    }
}

void wpl_spirv_trace_uses(wpl_spirv *module) {
    tracer trace = {module, false};
    mark(&trace, module->entry_point, MENTION);
    while (trace.changed) {
        trace.changed = false;
        trace_functions(&trace);
    }
    trace_constants(&trace);
}
