// Keys, their order, and the two sides between which keys and values move.
//
// A key's rank is an unsigned number that ascends in the wanted order. Keys that count as equal
// share a rank, so it is always the key itself that moves.
#include "sort_job.glsl"

layout(constant_id = 1) const bool FLOAT_KEYS = false;
layout(constant_id = 2) const bool HAS_VALUES = false;

const uint SIGN = 0x80000000u;

#if KEY_WORDS == 1
#define Key uint

Key as_key(uvec2 words) { return words.x; }
uvec2 as_words(Key key) { return uvec2(key, 0); }
bool less(Key a, Key b) { return a < b; }
uint shifted_down(Key key, uint bits) { return key >> bits; }
bool is_nan(Key key) { return (key & ~SIGN) > 0x7f800000u; }
Key float_as_biased(Key key) { return key > SIGN ? -key : key | SIGN; }

#else
#define Key uvec2 // low word first, so that no device needs 64-bit integers

Key as_key(uvec2 words) { return words; }
uvec2 as_words(Key key) { return key; }
bool less(Key a, Key b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }
uint shifted_down(Key key, uint bits) {
    return bits >= 32 ? key.y >> (bits & 31) : key.x >> (bits & 31) | key.y << 1 << (~bits & 31);
}
bool is_nan(Key key) { return less(Key(0, 0x7ff00000u), Key(key.x, key.y & ~SIGN)); }
Key float_as_biased(Key key) {
    return less(Key(0, SIGN), key) ? Key(-key.x, ~key.y + uint(key.x == 0)) : key | Key(0, SIGN);
}
#endif

// The rank, before the bits are flipped and masked.
Key comparable(Key key) {
    if (!FLOAT_KEYS) return key;
    return is_nan(key) ? ~as_key(job.flipped_bits) : float_as_biased(key);
}

Key rank_of(Key key) {
    return (comparable(key) ^ as_key(job.flipped_bits)) & as_key(job.compared_bits);
}

// A key of the highest rank, to fill a tile up with.
Key padding_key() { return FLOAT_KEYS ? Key(~0u) : ~as_key(job.flipped_bits); }

const uint PASSES = KEY_WORDS * 32 / DIGIT_BITS;

// The digit of `bits` that a radix pass sorts by; 0 past the top.
uint digit_in(Key bits, uint pass) {
    uint shift = job.begin_bit + pass * DIGIT_BITS;
    return shifted_down(bits, shift % (KEY_WORDS * 32)) & (shift < KEY_WORDS * 32 ? DIGITS - 1 : 0);
}

layout(binding = 1) buffer Keys { Key keys[]; };
layout(binding = 2) buffer SpareKeys { Key spare_keys[]; };
layout(binding = 3) buffer Values { uint values[]; };

Key load_key(bool spare, uint at) { return spare ? spare_keys[at] : keys[job.keys_at + at]; }

uint load_value(bool spare, uint at) {
    return spare ? state.words[job.spare_values_at + at] : values[job.values_at + at];
}

void store_key(bool spare, uint at, Key key) {
    if (spare)
        spare_keys[at] = key;
    else
        keys[job.keys_at + at] = key;
}

void store_value(bool spare, uint at, uint value) {
    if (spare)
        state.words[job.spare_values_at + at] = value;
    else
        values[job.values_at + at] = value;
}
