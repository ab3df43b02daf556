// What the LU kernels share. Those that work on large matrices take the batch from the grid's z.
#include "solver_real.glsl"

// A matrix is (offset, row stride, column stride, batch stride). Strides may wrap to run backwards.
uint element(uvec4 matrix, uint batch, uint row, uint column) {
    return matrix.x + row * matrix.y + column * matrix.z + batch * matrix.w;
}

// Value `i` of an array of packs.
#define value_at(packs, i) packs[(i) / PACK][(i) % PACK]

// The correction makes x / x exactly 1, so that equal rows cancel and are seen to be singular.
real divide(real x, real by, real reciprocal) {
    precise real rough = x * reciprocal;
    precise real quotient = fma(fma(-rough, by, x), reciprocal, rough);
    return quotient;
}

real divide(real x, real by) { return divide(x, by, 1 / by); }
