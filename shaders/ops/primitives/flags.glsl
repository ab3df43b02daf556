// An array of flags, of a word or a byte each. They are read as bits, four for each quad.

layout(constant_id = 4) const bool BYTE_FLAGS = false;
INPUT(EXTRA_SLOT, EXTRA_SLOT, uint, flags)

uint flag_word(uint index) { return flags[index]; }

// The top bit of each byte that is not zero; the product gathers those four.
uint nonzero_bytes(uint word) {
    return ((word | (word & 0x7f7f7f7fu) + 0x7f7f7f7fu) & 0x80808080u) * 0x00204081u >> 28;
}

uint load_flag_quad(uint at, bool whole) {
    const uint lead = given.piece.leads[EXTRA_SLOT];
    if (BYTE_FLAGS && whole) return nonzero_bytes(flags[(lead + at) / 4]);
    uint quad[4], bits = 0;
    if (!BYTE_FLAGS) quad = load_flags(at, whole);
    [[unroll]] for (uint j = 0; j < 4; j++) {
        if (BYTE_FLAGS)
            quad[j] = BYTE_OF(flag_word, EXTRA_SLOT, lead + min(at + j, piece_count - 1));
        bits |= uint(quad[j] != 0) << j;
    }
    return bits;
}

// Quads that cannot be read as vectors are read again in a loop of no fixed length. Unrolled, that
// would double the whole kernel's registers.
uint load_flag_tile(uint start, bool whole) {
    uint bits = 0;
    if (whole || is_whole(4)) {
        [[unroll]] for (uint k = 0; k < QUADS; k++) {
            const uint at = start + striped(k);
            bits |= load_flag_quad(whole || is_whole(at + 4) ? at : 0, true) << 4 * k;
        }
    }
    const uint end = whole ? 0 : min(start + TILE, piece_count);
    for (uint k = 0, at = start + striped(0); at < end; k++, at += 4 * THREADS)
        if (!is_whole(at + 4))
            bits = bitfieldInsert(bits, load_flag_quad(at, false), 4 * int(k), 4);
    return bits;
}
