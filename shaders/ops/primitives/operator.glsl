// The operator of a reduction or a scan: leave(apply(enter(a), enter(b))) combines two elements.
// Minima and maxima of every type become the minimum of unsigned keys.

const uint FLOAT = 0, UNSIGNED = 1, SIGNED = 2;
const uint SUM = 0, MINIMUM = 1, MAXIMUM = 2;
layout(constant_id = 2) const uint KIND = FLOAT;
layout(constant_id = 3) const uint OPERATOR = SUM;

#ifdef WPL_CUSTOM

const bool COMMUTATIVE = false;
Word identity() { return wpl_encode(wpl_custom_identity()); }
Word enter(Word element) { return element; }
Word leave(Word operand) { return operand; }
Word apply(Word a, Word b) { return wpl_encode(wpl_custom_combine(wpl_decode(a), wpl_decode(b))); }

#else

const bool COMMUTATIVE = true;

// `precise` keeps the order of additions, on which both accuracy and repeatability rest.
#if WPL_F64
Word add(Word a, Word b) {
    precise double sum = packDouble2x32(a) + packDouble2x32(b);
    return unpackDouble2x32(sum);
}
Word multiply(Word a, Word b) { return unpackDouble2x32(packDouble2x32(a) * packDouble2x32(b)); }
#elif WPL_WIDE
Word add(Word a, Word b) {
    uint carry;
    const uint low = uaddCarry(a.x, b.x, carry);
    return Word(low, a.y + b.y + carry);
}
Word multiply(Word a, Word b) {
    Word product;
    umulExtended(a.x, b.x, product.y, product.x);
    return product + Word(0, a.x * b.y + a.y * b.x);
}
#else
Word add(Word a, Word b) {
    precise float sum = uintBitsToFloat(a) + uintBitsToFloat(b);
    return KIND == FLOAT ? floatBitsToUint(sum) : a + b;
}
Word multiply(Word a, Word b) {
    return KIND == FLOAT ? floatBitsToUint(uintBitsToFloat(a) * uintBitsToFloat(b)) : a * b;
}
#endif

const Word KEY_FLIP = Word(OPERATOR == MAXIMUM ? ~0u : 0u);

Word identity() {
    if (OPERATOR == SUM) return Word(0);
    return KIND == FLOAT ? float_to_key(INFINITY) : ~Word(0);
}

// A NaN gets the lowest key, which is a NaN again on the way out.
Word enter(Word element) {
    if (OPERATOR == SUM) return element;
    if (KIND == FLOAT) return is_nan(element) ? Word(0) : float_to_key(element) ^ KEY_FLIP;
    return (KIND == SIGNED ? element ^ SIGN : element) ^ KEY_FLIP;
}

Word leave(Word operand) {
    if (OPERATOR == SUM) return operand;
    const Word key = operand ^ KEY_FLIP;
    return KIND == FLOAT ? key_to_float(key) : KIND == SIGNED ? key ^ SIGN : key;
}

Word apply(Word a, Word b) { return OPERATOR == SUM ? add(a, b) : lower(a, b); }

#endif

// An operand with a word beside it: an index, or a segment's flag.
#if WPL_WIDE
#define Tagged uvec3
Word operand_of(Tagged tagged) { return tagged.xy; }
uint tag_of(Tagged tagged) { return tagged.z; }
#else
#define Tagged uvec2
Word operand_of(Tagged tagged) { return tagged.x; }
uint tag_of(Tagged tagged) { return tagged.y; }
#endif
