#version 450
// Copies or fills words at the speed of memory, which the driver's own transfers do not reach.
// variant: copy -DCOPY=1
// variant: fill -DCOPY=0

const uint GROUP_SIZE = 128;
const uint QUADS_PER_THREAD = 2;
layout(local_size_x = GROUP_SIZE) in;

layout(binding = 0) writeonly buffer ToWords { uint to[]; };
layout(binding = 0) writeonly buffer ToQuads { uvec4 to_quads[]; };
#if COPY
layout(binding = 1) readonly buffer FromWords { uint from[]; };
layout(binding = 1) readonly buffer FromQuads { uvec4 from_quads[]; };
#endif

layout(push_constant) uniform Range {
    uint begin, end; // in `to`
    uint operand;    // what to fill with, or how many words further on `from` has the same data
};

uint load_word(uint word) {
#if COPY
    return from[word + operand];
#else
    return operand;
#endif
}

uvec4 load_quad(uint word) {
#if COPY
    if (operand % 4 == 0) return from_quads[(word + operand) / 4];
#endif
    return uvec4(load_word(word), load_word(word + 1), load_word(word + 2), load_word(word + 3));
}

void main() {
    const uint TILE_WORDS = 4 * GROUP_SIZE * QUADS_PER_THREAD;
    const uint tile = gl_WorkGroupID.x * TILE_WORDS;
    if (tile >= begin && tile + TILE_WORDS <= end) {
        const uint first = tile / 4 + gl_LocalInvocationIndex;
        uvec4 quads[QUADS_PER_THREAD];
        for (uint i = 0; i < QUADS_PER_THREAD; i++)
            quads[i] = load_quad(4 * (first + i * GROUP_SIZE));
        for (uint i = 0; i < QUADS_PER_THREAD; i++) to_quads[first + i * GROUP_SIZE] = quads[i];
        return;
    }
    const uint stop = min(end, tile + TILE_WORDS);
    for (uint word = max(begin, tile) + gl_LocalInvocationIndex; word < stop; word += GROUP_SIZE)
        to[word] = load_word(word);
}
