// One pass of a reduction (Buck and Purcell, "A Toolkit for Computation on GPUs", 2004).
// Fragments cannot talk to each other, so each combines FAN_IN texels and the next pass goes on
// from their results. The texels lie `stride` apart, so that neighbours read neighbours.

uniform sampler2D values, factors;
uniform int count, stride;
uniform float identity;
uniform bool last;

vec4 combine(vec4 a, vec4 b) {
#ifdef EXTREME // min or max, which on their own would drop a NaN
    return mix(mix(EXTREME(a, b), a, are_nan(a)), b, are_nan(b));
#else
    return a + b;
#endif
}

vec4 term(int index) {
    vec4 value = padded_texel(values, index, count, identity);
#ifdef DOT
    value *= padded_texel(factors, index, count, 0.0);
#endif
    return value;
}

vec4 gather(ivec2 at) {
    vec4 total = term(texel_index(at));
    for (int i = 1; i < FAN_IN; i++) total = combine(total, term(texel_index(at) + i * stride));
    if (!last) return total;
    total = combine(total, total.zwxy);
    return combine(total, total.yxwz);
}
