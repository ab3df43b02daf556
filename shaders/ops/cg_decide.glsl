// Decides on the next step from the sums that cg_update left. Include it below the local size.

#include "cg_sum.glsl"

// The recurrence drifts from the true residual, which a restart from a check cures. Restarts go on
// while each at least halves the residual, and each aims well below that.
const float LEAST_GAIN = 2, RESTART_GAIN = 8;
const real LEAST_GOAL = 1e-30; // no sum of f32 squares below this can be trusted

State finished(State state, uint outcome) {
    state.phase = DONE;
    state.outcome = outcome;
    return state;
}

State after_start(State state, real bb) {
    if (faults != 0) return finished(state, MALFORMED);
    if (max(greatest_b, greatest_diagonal) >= INFINITY_WORD) return finished(state, NOT_FINITE);
    if (bad_diagonal != 0) return finished(state, BAD_DIAGONAL);
    if (greatest_b == 0) return finished(state, CONVERGED);
    state.bb = bb;
    state.r_scale = b_scale();
    state.z_scale = sqrt(from_high_word(greatest_diagonal));
    state.phase = CHECK;
    return state;
}

State after_check(State state, real rz, real rr) {
    const float earlier = state.residual;
    const bool restarts = state.iterations > 0;
    state.residual = float(sqrt(rr / state.bb));
    if (!is_finite(rr)) return finished(state, state.outcome == BREAKDOWN ? BREAKDOWN : NOT_FINITE);
    if (state.residual <= tolerance) return finished(state, CONVERGED);
    if (state.outcome != CONVERGED) return finished(state, state.outcome);
    // A restart costs a product, and so counts as an iteration.
    if (state.iterations + uint(restarts) >= max_iterations)
        return finished(state, ITERATION_LIMIT);
    if (restarts && state.restarted && state.residual * LEAST_GAIN > earlier) {
        return finished(state, state.residual <= acceptable ? CONVERGED : STALLED);
    }
    const real aim = restarts ? state.residual / RESTART_GAIN : tolerance;
    state.iterations += uint(restarts);
    state.restarted = restarts;
    state.goal = max(aim * aim * state.bb, LEAST_GOAL);
    state.phase = ITERATE;
    state.rz = rz;
    state.beta = 0;
    return state;
}

State after_iteration(State state, real rz, real rr) {
    if (!is_finite(rr) || rr <= state.goal || state.iterations >= max_iterations)
        state.phase = CHECK;
    state.beta = rz / state.rz;
    state.rz = rz;
    return state;
}

State decide() {
    State state = states[0];
    const real2 sums =
        pair_reduce(share_of_sums(uvec2(update_sum(0, 0), update_sum(1, 0)), update_groups));

    [[dont_flatten]] if (state.phase == ITERATE) return after_iteration(state, sums.x, sums.y);
    if (state.phase == START) return after_start(state, sums.x);
    if (state.phase == CHECK) return after_check(state, sums.x, sums.y);
    if (state.phase == INTERRUPTED) state.phase = CHECK;
    return state;
}
