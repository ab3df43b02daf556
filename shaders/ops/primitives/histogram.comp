// Histogram: each workgroup counts in shared memory, and adds its counts to the result at the end
// (Podlozhnyuk, "Histogram Calculation in CUDA", 2007).
//
// Few bins are kept in up to 32 copies, side by side, so that neighbouring invocations meet in no
// bank whatever the data. A few times more bins than fit are cut into slices, each with its own
// workgroups. Beyond that, shared memory is a cache: a counter belongs to the first bin that claims
// it, which frequent bins mostly are, and the others go straight to the result.
//
// variant: 32
// variant: f64 -DWPL_WIDE=1
#version 450
#extension GL_GOOGLE_include_directive : require

#include "user_glsl.glsl"
#include "words.glsl"

#if WPL_WIDE
#define Real double
#define to_real packDouble2x32
#else
#define Real float
#define to_real uintBitsToFloat
#endif

// A float's bin is within `slack` of value * scale - offset.
#define ARGUMENTS                                                                                  \
    uint bin_count;                                                                                \
    Word lowest, highest; /* an integer's value, or the keys of the outer edges */                 \
    Real scale, offset, slack;
#include "piece.glsl"

const uint FLOATS = 0, INTEGERS = 1, BYTES = 2;
layout(constant_id = 2) const uint KIND = FLOATS;
layout(constant_id = 3) const uint COUNTERS = 1; // a power of two
layout(constant_id = 4) const uint COPIES = 1;
layout(constant_id = 5) const bool CACHED = false;
layout(constant_id = 6) const uint SLICES = 1;

const uint PER_VECTOR = KIND == BYTES ? 16 : 4 / WORD_SIZE;
const uint NO_BIN = ~0u;

#define DECLARE_ELEMENTS(Type) DECLARE_ARRAY(readonly, 0, Type, elements)
DECLARE_ELEMENTS(Word)
layout(binding = OUTPUT_SLOT) buffer Results { uint results[]; };
layout(binding = EXTRA_SLOT) readonly buffer Edges { Word edge_keys[]; };

shared uint counters[COUNTERS * (CACHED ? 2 : COPIES)];
#define owner_of(counter) counters[COUNTERS + (counter)]

// The slices of one part of the input run side by side, and so share it in the cache.
uint first_bin() { return gl_WorkGroupID.x % SLICES * COUNTERS; }
uint part_index() { return gl_WorkGroupID.x / SLICES; }

void add_to_result(uint bin, uint amount) {
    atomicAdd(results[given.piece.leads[OUTPUT_SLOT] + bin], amount);
}

bool claim_counter(uint counter, uint bin) {
    uint owner = owner_of(counter);
    if (owner == NO_BIN) owner = atomicCompSwap(owner_of(counter), NO_BIN, bin);
    return owner == NO_BIN || owner == bin;
}

void count_bin(uint bin) {
    const uint scatter = 0x9e3779b1u; // Fibonacci hashing
    const uint counter = CACHED ? bin * scatter >> (32 - findMSB(COUNTERS)) : bin - first_bin();
    if (SLICES > 1 && counter >= COUNTERS) return;
    if (!CACHED || claim_counter(counter, bin))
        atomicAdd(counters[counter * COPIES + gl_LocalInvocationIndex % COPIES], 1);
    else
        add_to_result(bin, 1);
}

uint bin_near(Real position) {
    return min(uint(clamp(position, Real(0), Real(1u << 31))), given.bin_count - 1);
}

// Arithmetic settles nearly every value. One close to an edge is compared with the edges.
void count_float(Word word) {
    const Word key = float_to_key(positive_zero(word));
    if (below(key, given.lowest) || below(given.highest, key)) return;
    const Real position = to_real(word) * given.scale - given.offset;
    uint low = bin_near(position - given.slack), high = bin_near(position + given.slack);
    while (low < high) {
        const uint middle = (low + high + 1) / 2;
        if (below(key, edge_keys[middle]))
            high = middle - 1;
        else
            low = middle;
    }
    count_bin(low);
}

// Bytes are counted by value, with no test, and find their bins at the end.
void count_element(Word word) {
    const uint bin = top_half(word - given.lowest);
    if (KIND == FLOATS)
        count_float(word);
    else if (KIND == BYTES)
        count_bin(top_half(word));
    else if (bin < given.bin_count)
        count_bin(bin);
}

void count_vector(uvec4 vector) {
    Word words[4];
    split(vector, vector, words);
    [[unroll]] for (uint j = 0; j < PER_VECTOR; j++)
        count_element(KIND == BYTES ? Word(vector[j / 4] >> j % 4 * 8 & 0xffu) : words[j % 4]);
}

uint word_at(uint index) { return top_half(elements[index]); }

void count_single(uint index) {
    count_element(KIND == BYTES ? Word(BYTE_OF(word_at, 0, index)) : elements[index]);
}

void count_vectors(uint first, uint end) {
    const uint stride = gl_NumWorkGroups.x / SLICES * QUADS * THREADS;
    uint at = first + part_index() * QUADS * THREADS + gl_LocalInvocationIndex;
    for (; at < end; at += stride) {
        uvec4 vectors[QUADS];
        [[unroll]] for (uint k = 0; k < QUADS; k++) {
            vectors[k] = elements_vectors[min(at + k * THREADS, end - 1)];
        }
        [[unroll]] for (uint k = 0; k < QUADS; k++) {
            if (at + k * THREADS < end) count_vector(vectors[k]);
        }
    }
}

void flush_counters() {
    for (uint counter = gl_LocalInvocationIndex; counter < COUNTERS; counter += THREADS) {
        uint amount = 0;
        [[unroll]] for (uint k = 0; k < COPIES; k++) {
            amount += counters[counter * COPIES + (counter + k) % COPIES];
        }
        uint bin = CACHED ? owner_of(counter) : first_bin() + counter;
        if (KIND == BYTES) bin -= top_half(given.lowest);
        if (amount != 0 && bin < given.bin_count) add_to_result(bin, amount);
    }
}

void main() {
    const uint thread = gl_LocalInvocationIndex;
    for (uint k = thread; k < COUNTERS * COPIES; k += THREADS) {
        counters[k] = 0;
        if (CACHED) owner_of(k) = NO_BIN;
    }
    barrier();

    // Order does not matter, so any array is whole vectors between a short head and a short tail.
    const uint begin = given.piece.leads[0], end = begin + piece_count;
    const uint body = min((begin + PER_VECTOR - 1) / PER_VECTOR * PER_VECTOR, end);
    const uint tail = max(end / PER_VECTOR * PER_VECTOR, body);
    count_vectors(body / PER_VECTOR, tail / PER_VECTOR);
    const uint single = thread < body - begin ? begin + thread : tail + thread - (body - begin);
    if (part_index() == 0 && single < end) count_single(single);

    barrier();
    flush_counters();
}
