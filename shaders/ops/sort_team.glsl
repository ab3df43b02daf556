// A team is up to 32 invocations that find out together which of them hold the same digit.
// It is a whole subgroup where the device can promise one of that size, and else a slice of the
// workgroup. Every invocation must make each call.
//
// Lanes sign a table in shared memory at their digit's low bits, and vote on the high bits. That
// shares the work between the memory and the arithmetic units. Without ballots, the high bits
// have a table too.

layout(constant_id = 4) const uint LANES = 32;
const uint BATCH = HAS_VALUES ? 1 : 2; // digits that a lane matches between two barriers
const uint TEAMS = GROUP / LANES;

#if BALLOTS
uint team() { return gl_SubgroupID; }
uint lane() { return gl_SubgroupInvocationID; }
void team_barrier() { subgroupBarrier(); }
#else
uint team() { return gl_LocalInvocationIndex / LANES; }
uint lane() { return gl_LocalInvocationIndex % LANES; }
void team_barrier() { barrier(); }
#endif

const uint TABLE = LANES + (BALLOTS == 1 ? 0 : DIGITS / LANES);
shared uint signatures[TEAMS * BATCH * TABLE];

uint table(uint i) { return (team() * BATCH + i) * TABLE; }

// Turned by the high bits, so that keys which end in zeros do not all sign in one place.
uint low_bits(uint digit) { return (digit + digit / LANES) % LANES; }

uint with_same_high_bits(uint lanes, uint digit, uint table) {
#if BALLOTS
    [[unroll]] for (uint bit = LANES; bit < DIGITS; bit *= 2) {
        bool set = (digit & bit) != 0;
        uint votes = subgroupBallot(set).x;
        lanes &= set ? votes : ~votes;
    }
    return lanes;
#else
    return lanes & signatures[table + LANES + digit / LANES];
#endif
}

// Sets a bit of `peers` for each lane with the same digit. A team_barrier must part two calls.
void match(uint digits[BATCH], out uint peers[BATCH]) {
    [[unroll]] for (uint i = 0; i < BATCH * TABLE; i += LANES) {
        if (TABLE == LANES || i + lane() < BATCH * TABLE) signatures[table(0) + i + lane()] = 0;
    }
    team_barrier();
    [[unroll]] for (uint i = 0; i < BATCH; i++) {
        atomicOr(signatures[table(i) + low_bits(digits[i])], 1u << lane());
        if (TABLE > LANES) atomicOr(signatures[table(i) + LANES + digits[i] / LANES], 1u << lane());
    }
    team_barrier();
    [[unroll]] for (uint i = 0; i < BATCH; i++) {
        uint same_low_bits = signatures[table(i) + low_bits(digits[i])];
        peers[i] = with_same_high_bits(same_low_bits, digits[i], table(i));
    }
}
