// Elements as bits. A Word is one element: a uint, or with WPL_WIDE a uvec2, low half first.
// Working on bits needs no 64-bit support, and no compiler can optimise a NaN or a -0 away.

#if WPL_WIDE
#define Word uvec2
const uint WORD_SIZE = 2;
const Word SIGN = Word(0, 0x80000000u), INFINITY = Word(0, 0x7ff00000u);
uint top_half(Word word) { return word.y; }
bool below(Word a, Word b) { return a.y < b.y || (a.y == b.y && a.x < b.x); }
Word lower(Word a, Word b) { return below(b, a) ? b : a; }
#else
#define Word uint
const uint WORD_SIZE = 1;
const Word SIGN = 0x80000000u, INFINITY = 0x7f800000u;
uint top_half(Word word) { return word; }
bool below(Word a, Word b) { return a < b; }
Word lower(Word a, Word b) { return min(a, b); }
#endif

Word sign_mask(Word word) { return Word(int(top_half(word)) >> 31); }
bool is_nan(Word word) { return below(INFINITY, word & ~SIGN); }
Word positive_zero(Word word) { return word == SIGN ? Word(0) : word; }

// A float's key orders as an unsigned integer the way the float does.
Word float_to_key(Word word) { return word ^ (sign_mask(word) | SIGN); }
Word key_to_float(Word key) { return key ^ (~sign_mask(key) | SIGN); }
