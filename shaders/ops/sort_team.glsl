// A team is up to 32 invocations that find out together which of them hold the same digit.
// It is a whole subgroup where the device can promise one of that size, and else a slice of the
// workgroup that talks through shared memory. Every invocation must make each call.

layout(constant_id = 4) const uint LANES = 32;
const uint TEAMS = GROUP / LANES;

#if BALLOTS
uint team() { return gl_SubgroupID; }
uint lane() { return gl_SubgroupInvocationID; }
void team_barrier() { subgroupBarrier(); }

// A bit for each lane whose digit equals mine.
uint lanes_holding(uint digit) {
    uint lanes = LANES == 32 ? ~0u : (1u << LANES % 32) - 1;
    [[unroll]] for (uint bit = 0; bit < DIGIT_BITS; bit++) {
        bool set = (digit & 1u << bit) != 0;
        uint votes = subgroupBallot(set).x;
        lanes &= set ? votes : ~votes;
    }
    return lanes;
}

#else
uint team() { return gl_LocalInvocationIndex / LANES; }
uint lane() { return gl_LocalInvocationIndex % LANES; }
void team_barrier() { barrier(); }

const uint NIBBLES = 16;
shared uint lanes_by_nibble[TEAMS][2 * NIBBLES]; // the digit's low half, then its high half

// A team_barrier must come between two calls.
uint lanes_holding(uint digit) {
    uint low = digit % NIBBLES, high = NIBBLES + digit / NIBBLES;
    for (uint i = lane(); i < 2 * NIBBLES; i += LANES) lanes_by_nibble[team()][i] = 0;
    barrier();
    atomicOr(lanes_by_nibble[team()][low], 1u << lane());
    atomicOr(lanes_by_nibble[team()][high], 1u << lane());
    barrier();
    return lanes_by_nibble[team()][low] & lanes_by_nibble[team()][high];
}
#endif
