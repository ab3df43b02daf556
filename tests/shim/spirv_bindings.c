#include "spirv_bindings.h"

#include "support/gpu.h"

enum { HEADER_WORDS = 5, ID_BOUND_WORD = 3 };
enum { OP_LOAD = 61, OP_STORE = 62, OP_ACCESS_CHAIN = 65, OP_DECORATE = 71 };
enum { DECORATION_BINDING = 33, DECORATION_DESCRIPTOR_SET = 34 };

/* Follows pointers from the variables to plain loads and stores, which is all these kernels use. */
spirv_bindings spirv_find_bindings(const uint32_t *words, size_t count) {
    uint32_t *points_into = host_array(words[ID_BOUND_WORD] * sizeof *points_into);
    spirv_bindings found = {0, 0};
    for (const uint32_t *op = words + HEADER_WORDS; op < words + count; op += op[0] >> 16) {
        switch (op[0] & 0xFFFF) {
        case OP_DECORATE:
            if (op[2] == DECORATION_DESCRIPTOR_SET) assert_int_equal(op[3], 0);
            if (op[2] == DECORATION_BINDING) points_into[op[1]] = 1U << op[3];
            break;
        case OP_ACCESS_CHAIN: points_into[op[2]] = points_into[op[3]]; break;
        case OP_LOAD: found.read |= points_into[op[3]]; break;
        case OP_STORE: found.written |= points_into[op[1]]; break;
        default: break;
        }
    }
    return found;
}
