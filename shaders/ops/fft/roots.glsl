// Roots of unity of any order, from two short tables. The shader's own sin and cos are too coarse.
// Needs `table`, and `root_shift`: the fine table has 2^root_shift entries, and the coarse follows.

// The fine table holds each root less 1, so that the product is rounded only once.
complex long_root(uint first, uint exponent) {
    const complex fine = table[first + (exponent & ((1u << root_shift) - 1))];
    const complex coarse = table[first + (1u << root_shift) + (exponent >> root_shift)];
    return coarse + times(coarse, fine);
}
