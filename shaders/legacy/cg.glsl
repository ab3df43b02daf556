// The vector updates of conjugate gradients (Krueger and Westermann, 2003). Each scalar stays in
// the 1 x 1 texture where its reduction left it, so an iteration never waits for the CPU.
// With a preconditioner, z is the residual r over the matrix's diagonal; without, it is r.

uniform sampler2D x, r, z, p, ap, inverse_diagonal, numerator, denominator;

float ratio() {
    float divisor = texel(denominator, 0).x;
    return divisor == 0.0 ? 0.0 : texel(numerator, 0).x / divisor;
}

#if OUTPUTS == 1

vec4 gather(ivec2 at) { return texel(z, at) + ratio() * texel(p, at); }

#else

void gather(ivec2 at, out vec4 results[OUTPUTS]) {
    results[0] = texel(x, at) + ratio() * texel(p, at);
    results[1] = texel(r, at) - ratio() * texel(ap, at);
#if OUTPUTS == 3
    results[2] = results[1] * texel(inverse_diagonal, at);
#endif
}

#endif
