// What the kernels of conjugate gradients share: their memory and the state machine.
//
// A step is two launches, cg_multiply and cg_update, and is either an iteration or a check, which
// computes the true residual b - A x. Each launch leaves a partial sum for each workgroup. Every
// workgroup of the next adds them up in the same order, and so comes to the same decision. The
// state has two copies, so that none reads what another is writing.
//
// Only z = r / diagonal is stored, not r. It is scaled so that the sums start near 1, and neither
// overflow nor vanish whatever the units of A and b. Every other iteration leaves x alone, and the
// next makes up for that, which saves a twentieth of the traffic.
#include "csr_matrix.glsl"

const uint CONVERGED = 0, ITERATION_LIMIT = 1, STALLED = 2, BREAKDOWN = 3, BAD_DIAGONAL = 4,
           NOT_FINITE = 5, MALFORMED = 6; // as wpl_cg_outcome
const uint START = 0, ITERATE = 1, CHECK = 2, INTERRUPTED = 3, DONE = 4;

struct State {
    uint phase, outcome, iterations;
    float residual; // at the last check
    bool restarted;
    real rz, beta;
    real bb;
    real arrears;          // the multiple of p that x still lacks
    real goal;             // the r . r at which to check
    real r_scale, z_scale; // r times the first is of b's size, 1; z has both as factors
};

// The start of the work buffer, zero at first. The set-up gathers maxima here, as high words.
layout(binding = 3) buffer Header {
    uint faults, bad_diagonal; // the complement of the first such row
    uint greatest_b, greatest_diagonal;
    State states[2]; // as cg_multiply and cg_update find it
};

layout(push_constant) uniform Push {
    Csr csr;
    uint multiply_groups, update_groups;
    uint first_sum;                         // for each workgroup: p . q, then r . z and r . r
    uint first_vector, pitch;               // the vectors are padded with zeros to whole packs
    uint caller_b, caller_x, caller_report; // where these start in their bindings
    uint max_iterations;
    float tolerance, acceptable; // the residual aimed at, and the worst to settle for
    bool warm_start, allow_unconverged;
};

const uint B = 0, X = 1, Z = 2, P = 3, Q = 4, DIAGONAL = 5;
uint vector_start(uint vector) { return first_vector + vector * pitch; }
uint update_sum(uint which, uint group) {
    return first_sum + multiply_groups + which * update_groups + group;
}

// Brings b's greatest value near 1.
real b_scale() {
    return 1 / from_high_word(clamp(greatest_b, EXPONENT_UNIT, INFINITY_WORD - 3 * EXPONENT_UNIT));
}

#ifdef F64
#define real2 dvec2
#else
#define real2 vec2
#endif
