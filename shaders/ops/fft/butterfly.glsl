// A DFT of up to 32 points within one thread's registers. Every index here is a constant once the
// loops are unrolled, so all that remains is the arithmetic.

const uint MAX_RADIX = 32;

// The roots of each order in turn, one to a slot of 16 bytes.
layout(binding = 3) uniform ShortRoots { complex short_roots[MAX_RADIX * (MAX_RADIX + 1) / 2]; };

complex short_root(uint exponent, uint order) {
    return short_roots[order * (order - 1) / 2 + exponent % order];
}

complex rotated(complex value, uint exponent, uint order) {
    if (exponent == 0) return value;
    if (4 * exponent == order) return times_minus_i(value);
    if (2 * exponent == order) return -value;
    return times(value, short_root(exponent, order));
}

complex terms[POINTS];

void dft_2() {
    const complex difference = terms[0] - terms[1];
    terms[0] += terms[1];
    terms[1] = difference;
}

void dft_4() {
    const complex a = terms[0], b = terms[1], c = terms[2], d = terms[3];
    const complex odd = times_minus_i(b - d);
    terms[0] = (a + c) + (b + d);
    terms[1] = (a - c) + odd;
    terms[2] = (a + c) - (b + d);
    terms[3] = (a - c) - odd;
}

// Terms n and -n share their cosines and sines, and so do results k and -k.
void dft_odd(uint size) {
    complex sums[POINTS], differences[POINTS];
    const complex first = terms[0];
    [[unroll]] for (uint n = 1; n <= size / 2; n++) {
        sums[n] = terms[n] + terms[size - n];
        differences[n] = times_minus_i(terms[size - n] - terms[n]);
        terms[0] += sums[n];
    }
    [[unroll]] for (uint k = 1; k <= size / 2; k++) {
        complex even = first + sums[1] * short_root(k, size).x;
        complex odd = differences[1] * short_root(k, size).y;
        [[unroll]] for (uint n = 2; n <= size / 2; n++) {
            even += sums[n] * short_root(n * k, size).x;
            odd += differences[n] * short_root(n * k, size).y;
        }
        terms[k] = even + odd;
        terms[size - k] = even - odd;
    }
}

// Within each butterfly, joins transforms of length `span` into ones `factor` times as long, as a
// stage does for a line.
void butterfly_level(uint slots, uint radix, uint span, uint factor) {
    complex results[POINTS];
    const uint count = radix / factor;
    [[unroll]] for (uint i = 0; i < slots / factor; i++) {
        const uint first = i / count * radix, j = i % count, k = j % span;
        [[unroll]] for (uint r = 0; r < factor; r++) {
            terms[r] = rotated(points[first + j + r * count], r * k * (count / span), radix);
        }
        if (factor == 2) dft_2();
        if (factor == 4) dft_4();
        if (factor % 2 == 1) dft_odd(factor);
        [[unroll]] for (uint r = 0; r < factor; r++) {
            results[first + (j - k) * factor + k + r * span] = terms[r];
        }
    }
    [[unroll]] for (uint slot = 0; slot < slots; slot++) { points[slot] = results[slot]; }
}

uint leading_factor(uint radix) {
    return radix % 4 == 0   ? 4
           : radix % 2 == 0 ? 2
           : radix % 3 == 0 ? 3
           : radix % 5 == 0 ? 5
                            : radix;
}

// Transforms the first `slots` points, `radix` at a time. Up to MAX_RADIX, three factors are
// enough.
void butterflies(uint slots, uint radix) {
    const uint a = leading_factor(radix), b = leading_factor(radix / a), c = radix / (a * b);
    if (a > 1) butterfly_level(slots, radix, 1, a);
    if (b > 1) butterfly_level(slots, radix, a, b);
    if (c > 1) butterfly_level(slots, radix, a * b, c);
}
