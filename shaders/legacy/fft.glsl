// One pass of a Stockham FFT (on GPUs: Moreland and Angel, 2003; Govindaraju and others, 2006),
// with two complex numbers to a texel. Stockham's order needs no bit reversal, so it suits a pass
// that can only gather. Each output merges RADIX transforms of length `span`, by Horner's rule.
// Along the axis, neighbours are `inner` numbers apart.

uniform sampler2D signal, twiddles;
uniform int count, inner, span, points;
uniform float direction, scale;

vec4 times(vec4 a, vec4 b) { return a.xxzz * b + a.yyww * b.yxwz * vec4(-1.0, 1.0, -1.0, 1.0); }

vec4 turned(vec4 factors) { return factors * vec4(1.0, direction, 1.0, direction); }

vec2 number(sampler2D vector, int index) {
    vec4 pair = texel(vector, index >> 1);
    return (index & 1) == 0 ? pair.xy : pair.zw;
}

int over(int a, int b) {
#if POWERS_OF_TWO
    return a >> ((floatBitsToInt(float(b)) >> 23) - 127);
#else
    return int(uint(a) / uint(b));
#endif
}

#ifdef RADIX

// Where an output's first input is, and which twiddle factor is its own.
ivec2 trace(int index) {
    int line = points * inner, block = span * inner, start = over(index, line) * line;
    int group = over(index - start, RADIX * block), place = index - start - group * RADIX * block;
    return ivec2(start + group * block + place - over(place, block) * block, over(place, inner));
}

vec4 gather(ivec2 at) {
    int index = min(2 * texel_index(at), (count - 1) & ~1), stride = points / RADIX * inner;
    ivec2 left = trace(index);
#if PAIRED // both numbers of the texel have their inputs in the same texels
    vec4 twiddle = inner == 1 ? texel(twiddles, left.y >> 1) : number(twiddles, left.y).xyxy;
#define INPUTS(i) texel(signal, (left.x + (i)*stride) >> 1)
#else
    ivec2 right = trace(min(index + 1, count - 1));
    vec4 twiddle = vec4(number(twiddles, left.y), number(twiddles, right.y));
#define INPUTS(i) vec4(number(signal, left.x + (i)*stride), number(signal, right.x + (i)*stride))
#endif
    vec4 sum = INPUTS(RADIX - 1);
    for (int i = RADIX - 2; i >= 0; i--) sum = times(sum, turned(twiddle)) + INPUTS(i);
    return scale * sum;
}

#else

// For Bluestein's algorithm: multiplies by a table along the axis, which goes from `span` numbers
// long to `points`, by cropping or by padding with zeros.
vec2 modulated(int index) {
    int along = over(index, inner), line = over(along, points), place = along - line * points;
    if (place >= span || index >= count) return vec2(0.0);
    vec2 value = number(signal, index + line * (span - points) * inner);
    return times(value.xyxy, turned(number(twiddles, place).xyxy)).xy;
}

vec4 gather(ivec2 at) {
    return scale * vec4(modulated(2 * texel_index(at)), modulated(2 * texel_index(at) + 1));
}

#endif
