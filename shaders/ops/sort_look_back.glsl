// Where a tile's keys of each digit go: after those of all earlier tiles, which a decoupled
// look-back counts (Merrill and Garland, 2016). A tile that stays silent for too long is not
// waited for: its keys are counted again here (Smith, Levien and Owens, 2025).
//
// A word of the table is a count under a two-bit stage. Each pass takes the stage two further,
// modulo 4, so that the table is cleared only once for the whole sort.

// Tiles asked at once, to hide the latency. Pairs come at half the rate, and need fewer.
const uint WINDOW = HAS_VALUES ? 2 : 4;
const uint OWN_COUNT = 1u << 30, RUNNING_COUNT = 2u << 30, COUNT_MASK = OWN_COUNT - 1;

shared uint silent_tiles; // one more than the tile to count again; must start as 0

uint first_stage(Pass pass) { return pass.odd ? RUNNING_COUNT : 0; }

void publish(Pass pass, uint tile, uint digit, uint staged_count) {
    atomicStore(state.words[look_back_word(tile, digit)], staged_count ^ first_stage(pass),
                gl_ScopeDevice, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

uint peek(Pass pass, uint tile, uint digit) {
    return first_stage(pass) ^ atomicLoad(state.words[look_back_word(tile, digit)], gl_ScopeDevice,
                                          gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

// Takes tiles off the end of the first `tiles` into `sum`, until none is left or patience ends.
void poll(Pass pass, uint digit, inout uint tiles, inout uint sum) {
    for (uint polls = 0; tiles > 0 && polls < job.patience; polls++) {
        uint words[WINDOW];
        [[unroll]] for (uint i = 0; i < WINDOW; i++) {
            words[i] = peek(pass, max(int(tiles - 1 - i), 0), digit);
        }
        bool going = true;
        [[unroll]] for (uint i = 0; i < WINDOW; i++) {
            going = going && tiles > 0 && words[i] >= OWN_COUNT;
            sum += going ? words[i] & COUNT_MASK : 0;
            tiles = !going ? tiles : words[i] >= RUNNING_COUNT ? 0 : tiles - 1;
        }
    }
}

// Counts into the first row of `places`, which the includer must be done with.
void recount(Pass pass, uint tile) {
    for (uint digit = gl_LocalInvocationIndex; digit < DIGITS; digit += GROUP) places[digit] = 0;
    barrier();
    if (gl_LocalInvocationIndex == 0) silent_tiles = 0;
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILE; i += GROUP) {
        atomicAdd(places[digit_of(pass, load_key(pass.from_spare, tile_start(tile) + i))], 1);
    }
    barrier();
}

uint digit_start(uint pass_digit) {
    if (SEGMENTED) return span().begin + state.words[segment_start_word(pass_digit)];
    uint start = 0;
    [[unroll]] for (uint part = 0; part < START_PARTS; part++) {
        start += state.digit_starts[start_part(part, pass_digit)];
    }
    return start;
}

shared uint displacements[DIGITS]; // from a key's place in the ordered tile to that in the output

// Every invocation calls this, those with no digit too. It ends in a barrier.
void find_displacement(Pass pass, uint tile, uint digit, uint own_start, uint own_count) {
    bool has_digit = digit < DIGITS;
    uint tiles = has_digit ? tile : 0, sum = 0;
    uint start = digit_start(job.step * DIGITS + digit % DIGITS);
    while (true) {
        poll(pass, digit, tiles, sum);
        if (tiles > 0) {
            atomicMax(silent_tiles, tiles);
        } else if (has_digit) {
            publish(pass, tile, digit, RUNNING_COUNT | (sum + own_count));
            displacements[digit] = start + sum - own_start;
        }
        barrier();
        uint silent = silent_tiles;
        if (silent == 0) return;
        recount(pass, silent - 1);
        if (tiles == silent) {
            sum += places[digit];
            tiles--;
        }
    }
}
