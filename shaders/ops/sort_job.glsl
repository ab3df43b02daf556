// What every kernel of the sort is told, and the state through which they hand work on.
// engine/ops/sort_job.h mirrors both.

const uint DIGIT_BITS = 8;
const uint DIGITS = 1 << DIGIT_BITS;
const uint MAX_PASSES = 64 / DIGIT_BITS;
const uint START_PARTS = 4; // a digit's start is summed in parts, so that fewer atomics collide

layout(push_constant) uniform Job {
    uvec2 flipped_bits; // turn a key into an unsigned number in the wanted direction
    uvec2 compared_bits;
    uint begin_bit;
    uint capacity;
    bool counted; // state.count is set
    bool generate_indices;
    uint keys_at, values_at, spare_values_at; // where each array starts in its binding
    uint step;                                // which radix pass or merge round this is
    uint patience;                            // a look-back's polls of one tile
    uint run_bits, way_bits; // log2 of the first runs' length, and of a merge's ways
    uint row_length;         // 0 if the segments are in state.words
    uint segment_count;
    uint starts_at, look_back_at; // in state.words, for a radix sort of segments
}
job;

layout(binding = 0) buffer State {
    uint count;
    uint longest_segment;
    bool offsets_descend;
    uint varying_bits[2]; // in which any two ranks differ
    uint tiles_begun[MAX_PASSES];
    uint digit_starts[START_PARTS * MAX_PASSES * DIGITS];
    uint words[]; // the segments' offsets, the radix sort's tables, then the spare values
}
state;

uint key_count() { return job.counted ? state.count : job.capacity; }

uint start_part(uint part, uint pass_digit) { return part * MAX_PASSES * DIGITS + pass_digit; }
