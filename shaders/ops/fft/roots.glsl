// Roots of unity of any order, from two short parts of `table`: GLSL's sin and cos are too coarse.

// The fine part starts at roots.x and has 2^roots.y entries. The coarse part follows it.
// Fine roots are kept less 1, so that the product is rounded only once.
complex long_root(uvec2 roots, uint exponent) {
    const uint fine_count = 1u << roots.y;
    const complex fine = table[roots.x + (exponent & (fine_count - 1))];
    const complex coarse = table[roots.x + fine_count + (exponent >> roots.y)];
    return coarse + times(coarse, fine);
}

// A real signal, taken as a complex one of half its length, has `point` and `opposite` at n and -n
// of its spectrum. This is twice what its odd samples add to point n of its own.
complex odd_part(complex point, complex opposite, uvec2 roots, uint n) {
    return times_minus_i(times(point - conjugate(opposite), long_root(roots, n)));
}
