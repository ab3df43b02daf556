// What one radix pass is to do, which only the device knows.

struct Pass {
    bool sorts, copies; // or it is skipped
    bool from_spare, generates_indices;
    bool odd; // among the passes that sort
    uint shift, flipped_bits, compared_bits;
    uint zero; // which compilers cannot know, so they do not keep floats' ranks in registers
};

// A pass in which all keys have the same digit is skipped. If that would leave the keys on the
// spare side, one such pass copies them instead.
Pass plan_pass() {
    Key varying_bits = as_key(uvec2(state.varying_bits[0], state.varying_bits[1]));
    uint sorting = uint(job.generate_indices);
    [[unroll]] for (uint step = 0; step < PASSES; step++) {
        if (digit_in(varying_bits, step) != 0) sorting |= 1u << step;
    }
    uint copying = bitCount(sorting) % 2 == 1 ? ~sorting & (sorting + 1) : 0;
    uint now = 1u << job.step, earlier = now - 1;

    Pass pass;
    pass.sorts = (sorting & now) != 0;
    pass.copies = copying == now;
    pass.from_spare = bitCount((sorting | copying) & earlier) % 2 == 1;
    pass.generates_indices = job.generate_indices && job.step == 0;
    pass.odd = bitCount(sorting & earlier) % 2 == 1;
    pass.shift = job.begin_bit + job.step * DIGIT_BITS;
    pass.flipped_bits = digit_in(as_key(job.flipped_bits), job.step);
    pass.compared_bits = digit_in(as_key(job.compared_bits), job.step);
    pass.zero = job.step / MAX_PASSES;
    return pass;
}

// digit_in(rank_of(key), job.step), in fewer instructions.
uint digit_of(Pass pass, Key key) {
    return (shifted_down(comparable(key), pass.shift) ^ pass.flipped_bits) & pass.compared_bits;
}
