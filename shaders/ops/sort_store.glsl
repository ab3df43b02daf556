// Writing an ordered tile out.
//
// A write that covers only part of a sector of memory makes the cache fetch the rest, which can
// halve the bandwidth. That cannot be helped where two tiles meet, but it can within a tile: the
// rows of 32 invocations overlap, and each writes just the sectors that begin in its first part.

// Wraps around before the tile's start.
uint place_to_store(uint chunk, uint item) {
    uint row = item * (GROUP / ROW) + gl_LocalInvocationIndex / ROW;
    return chunk * CHUNK_STEP + row * ROW_STEP + gl_LocalInvocationIndex % ROW - (SECTOR - 1);
}

Key ordered_at(uint place) { return ordered[slot(SECTOR > 1 ? min(place, TILE - 1) : place)]; }

bool is_mine(uint place, uint size, uint destination) {
    return place < size && gl_LocalInvocationIndex % ROW - destination % SECTOR < ROW_STEP;
}

// The values will need their keys' digits. Those wait in `places`, which is free by now: in
// registers they would halve the number of resident workgroups.
uint stash(uint chunk) { return chunk * GROUP + gl_LocalInvocationIndex; }

void store_keys(Pass pass, bool spare, uint size) {
    [[dont_unroll]] for (uint chunk = 0; chunk < CHUNKS; chunk++) {
        Key keys[CHUNK];
        uint digits = 0, to[CHUNK];
        [[unroll]] for (uint i = 0; i < CHUNK; i++) keys[i] = ordered_at(place_to_store(chunk, i));
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            uint digit = digit_of(pass, keys[i]);
            to[i] = place_to_store(chunk, i) + displacements[digit];
            digits = digits << DIGIT_BITS | digit;
        }
        if (HAS_VALUES) places[stash(chunk)] = digits;
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            if (is_mine(place_to_store(chunk, i), size, to[i])) store_key(spare, to[i], keys[i]);
        }
    }
}

void store_values(bool spare, uint size) {
    [[dont_unroll]] for (uint chunk = 0; chunk < CHUNKS; chunk++) {
        uint digits = places[stash(chunk)], values[CHUNK], to[CHUNK];
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            uint digit = (digits >> (CHUNK - 1 - i) * DIGIT_BITS) % DIGITS;
            to[i] = place_to_store(chunk, i) + displacements[digit];
            values[i] = as_words(ordered_at(place_to_store(chunk, i))).x;
        }
        [[unroll]] for (uint i = 0; i < CHUNK; i++) {
            if (is_mine(place_to_store(chunk, i), size, to[i]))
                store_value(spare, to[i], values[i]);
        }
    }
}
