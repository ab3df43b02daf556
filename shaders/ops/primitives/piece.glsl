// One piece of a walk over arrays, as engine/ops/walk.c launches it: how many elements there are,
// and where they start in each binding. Elements are read and written four at a time, as a quad.
//
// Define ARGUMENTS first, as the kernel's further push constants.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint QUADS = 1; // that an invocation has in flight
const uint THREADS = gl_WorkGroupSize.x;
const uint TILE = THREADS * QUADS * 4;

#define OUTPUT_SLOT 8
#define EXTRA_SLOT 9

struct Piece {
    uint first, capacity;
    bool counted; // the count is on the device
    bool aligned; // every array's quads lie on 16-byte lines
    uint leads[10];
};

#define VALUE_MEMBER(type, name) wpl_type_##type name;
layout(push_constant) uniform Arguments {
    Piece piece;
    ARGUMENTS
    WPL_VALUES(VALUE_MEMBER)
}
given;

// A uniform block, because a device may have as few as four storage buffers.
layout(binding = 15) uniform Notes {
    uint device_count;
    uint ragged_word; // the last bytes of a byte array, where they fill no whole word
};

uint count_in_piece() {
    if (!given.piece.counted) return given.piece.capacity;
    return min(given.piece.capacity, device_count - min(device_count, given.piece.first));
}
uint piece_count = count_in_piece();

// Whether elements up to `end` can be moved as vectors, with no check.
bool is_whole(uint end) { return given.piece.aligned && end <= piece_count; }

// One invocation, for what a workgroup does once.
bool is_publisher() { return gl_LocalInvocationIndex == THREADS - 1; }

// Neighbouring invocations take neighbouring quads.
uint striped(uint quad) { return (quad * THREADS + gl_LocalInvocationIndex) * 4; }

#define WORDS_IN_uint 1
#define WORDS_IN_uvec2 2
void split(uvec4 a, uvec4 b, out uint quad[4]) { quad = uint[](a.x, a.y, a.z, a.w); }
void split(uvec4 a, uvec4 b, out uvec2 quad[4]) { quad = uvec2[](a.xy, a.zw, b.xy, b.zw); }
uvec4 join(uint quad[4], uint part) { return uvec4(quad[0], quad[1], quad[2], quad[3]); }
uvec4 join(uvec2 quad[4], uint part) { return uvec4(quad[2 * part], quad[2 * part + 1]); }

// clang-format off
#define DECLARE_ARRAY(access, place, Type, name)                                                   \
    layout(binding = place) access buffer name##_block { Type name[]; };                           \
    layout(binding = place) access buffer name##_vector_block { uvec4 name##_vectors[]; };

// Declares `name` and load_name(). Past the end of a piece, which is not empty, the last repeats.
#define READ_ARRAY(slot, place, Type, name)                                                        \
    DECLARE_ARRAY(readonly, place, Type, name)                                                     \
    Type[4] load_##name(uint at, bool whole) {                                                     \
        const uint lead = given.piece.leads[slot], vector = (lead + at) / (4 / WORDS_IN_##Type);    \
        Type quad[4];                                                                              \
        if (whole)                                                                                 \
            split(name##_vectors[vector], name##_vectors[vector + WORDS_IN_##Type - 1], quad);     \
        else                                                                                       \
            [[unroll]] for (uint j = 0; j < 4; j++)                                                \
                quad[j] = name[lead + min(at + j, piece_count - 1)];                               \
        return quad;                                                                               \
    }

// Declares `name` and store_name(), which leaves out what is past the end.
#define WRITE_ARRAY(slot, Type, name)                                                              \
    DECLARE_ARRAY(writeonly, slot, Type, name)                                                     \
    void store_##name(uint at, bool whole, Type quad[4]) {                                         \
        const uint lead = given.piece.leads[slot], vector = (lead + at) / (4 / WORDS_IN_##Type);    \
        if (whole)                                                                                 \
            [[unroll]] for (uint part = 0; part < WORDS_IN_##Type; part++)                         \
                name##_vectors[vector + part] = join(quad, part);                                  \
        else                                                                                       \
            [[unroll]] for (uint j = 0; j < 4; j++)                                                \
                if (at + j < piece_count) name[lead + at + j] = quad[j];                           \
    }
// clang-format on

// These expand their arguments before the macros above paste them.
#define INPUT(slot, place, Type, name) READ_ARRAY(slot, place, Type, name)
#define OUTPUT(Type, name) WRITE_ARRAY(OUTPUT_SLOT, Type, name)

// A byte of an array that is bound as whole words. Its lead is in bytes.
#define BYTE_OF(word_at, slot, index)                                                              \
    bitfieldExtract((index) / 4 < (given.piece.leads[slot] + given.piece.capacity) / 4             \
                        ? word_at((index) / 4)                                                     \
                        : ragged_word,                                                             \
                    int((index) % 4 * 8), 8)

#ifdef WPL_RESULT
#define EXPRESSION_ARRAY(slot, place, type, name) INPUT(slot, place, wpl_word_##type, array##slot)
#define LOAD_ARRAY(slot, place, type, name)                                                        \
    const wpl_word_##type quad##slot[4] = load_array##slot(at, whole);
#define PASS_ARRAY(slot, place, type, name) wpl_decode_##type(quad##slot[j]),
#define PASS_VALUE(type, name) given.name,
WPL_ARRAYS(EXPRESSION_ARRAY)

WPL_RESULT[4] evaluate(uint at, bool whole) {
    WPL_ARRAYS(LOAD_ARRAY)
    WPL_RESULT results[4];
    [[unroll]] for (uint j = 0; j < 4; j++) {
        const uint index = given.piece.first + (whole ? at + j : min(at + j, piece_count - 1));
        results[j] = wpl_evaluate(WPL_ARRAYS(PASS_ARRAY) WPL_VALUES(PASS_VALUE) index);
    }
    return results;
}
#endif
