// The rule that wpl_stencil runs: an explicit step of the heat equation, stable up to a rate of
// 1/4.
layout(binding = 3) uniform Diffusion { float rate; };

cell rule() {
    return at(0, 0) + rate * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4 * at(0, 0));
}
