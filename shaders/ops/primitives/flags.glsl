// An array of flags, of a word or a byte each.

layout(constant_id = 4) const bool BYTE_FLAGS = false;
INPUT(EXTRA_SLOT, EXTRA_SLOT, uint, flags)

uint flag_word(uint index) { return flags[index]; }

bool[4] load_flag_quad(uint at, bool whole) {
    const uint lead = given.piece.leads[EXTRA_SLOT];
    uint quad[4];
    if (!BYTE_FLAGS) {
        quad = load_flags(at, whole);
    } else if (whole) {
        const uint word = flags[(lead + at) / 4];
        quad = uint[](word & 0xffu, word & 0xff00u, word & 0xff0000u, word & 0xff000000u);
    } else {
        [[unroll]] for (uint j = 0; j < 4; j++) quad[j] =
            BYTE_OF(flag_word, EXTRA_SLOT, lead + min(at + j, piece_count - 1));
    }
    return bool[](quad[0] != 0, quad[1] != 0, quad[2] != 0, quad[3] != 0);
}
