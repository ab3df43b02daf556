// How many keys with each digit the earlier tiles hold, by decoupled look-back (Merrill and
// Garland, 2016). A tile that stays silent for too long is not waited for: its keys are counted
// again here (Smith, Levien and Owens, 2025).
//
// A word of the table is a count under a two-bit stage. Each pass takes the stage two further,
// modulo 4, so that the table is cleared only once for the whole sort.

layout(constant_id = 5) const uint WINDOW = 1; // tiles asked at once, to hide the latency

const uint STAGE_SHIFT = 30, COUNT_MASK = (1 << STAGE_SHIFT) - 1;
const uint OWN_COUNT = 1 << STAGE_SHIFT, RUNNING_COUNT = 2u << STAGE_SHIFT;

shared uint silent_tiles; // one more than the tile to count again, or 0
shared uint recounts[DIGITS];

void publish(Pass pass, uint tile, uint digit, uint staged_count) {
    atomicStore(state.words[tile * DIGITS + digit], staged_count ^ pass.first_stage, gl_ScopeDevice,
                gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

uint peek(Pass pass, uint tile, uint digit) {
    return pass.first_stage ^ atomicLoad(state.words[tile * DIGITS + digit], gl_ScopeDevice,
                                         gl_StorageSemanticsNone, gl_SemanticsRelaxed);
}

// Adds the last of the first `tiles` tiles to `sum`, until none is left or patience runs out.
void poll(Pass pass, uint digit, inout uint tiles, inout uint sum) {
    for (uint idle = 0; tiles > 0 && idle < job.patience;) {
        uint words[WINDOW];
        [[unroll]] for (uint i = 0; i < WINDOW; i++) words[i] =
            i < tiles ? peek(pass, tiles - 1 - i, digit) : 0;
        idle = words[0] < OWN_COUNT ? idle + 1 : 0;
        [[unroll]] for (uint i = 0; i < WINDOW; i++) {
            if (words[i] < OWN_COUNT) break;
            sum += words[i] & COUNT_MASK;
            tiles = words[i] >= RUNNING_COUNT ? 0 : tiles - 1;
            if (words[i] >= RUNNING_COUNT) break;
        }
    }
}

void recount(Pass pass, uint tile) {
    for (uint digit = gl_LocalInvocationIndex; digit < DIGITS; digit += GROUP) recounts[digit] = 0;
    barrier();
    if (gl_LocalInvocationIndex == 0) silent_tiles = 0;
    [[dont_unroll]] for (uint i = gl_LocalInvocationIndex; i < TILE; i += GROUP)
        atomicAdd(recounts[digit_of(pass, load_key(pass.from_spare, tile * TILE + i))], 1);
    barrier();
}

// Every invocation calls this, those with no digit too. `silent_tiles` must be 0.
uint count_in_earlier_tiles(Pass pass, uint tile, uint digit, uint own_count) {
    uint tiles = digit < DIGITS ? tile : 0, sum = 0;
    while (true) {
        poll(pass, digit, tiles, sum);
        if (tiles > 0)
            atomicMax(silent_tiles, tiles);
        else if (digit < DIGITS)
            publish(pass, tile, digit, RUNNING_COUNT | sum + own_count);
        barrier();
        uint silent = silent_tiles;
        if (silent == 0) return sum;
        recount(pass, silent - 1);
        if (tiles == silent) {
            sum += recounts[digit];
            tiles--;
        }
    }
}
