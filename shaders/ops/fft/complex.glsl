// Complex numbers, in the precision that F64 picks.

#if F64
#define real double
#define complex dvec2
#else
#define real float
#define complex vec2
#endif

complex times(complex a, complex b) {
    return complex(fma(a.x, b.x, -a.y * b.y), fma(a.x, b.y, a.y * b.x));
}

complex times_minus_i(complex a) { return complex(a.y, -a.x); }

complex conjugate(complex a) { return complex(a.x, -a.y); }
