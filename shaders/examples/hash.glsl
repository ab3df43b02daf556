// Random numbers from an index, by the PCG hash (Jarzynski and Olano, 2020).
const float TAU = 6.2831853;

// In [0, 1). Advances the state.
float next_random(inout uint state) {
    state = state * 747796405u + 2891336453u;
    const uint word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737u;
    state = (word >> 22) ^ word;
    return float(state >> 8) / float(1 << 24);
}
