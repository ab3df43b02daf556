// A thread's points, in numbered slots that must end up as registers.

// NVIDIA's compiler keeps an array in registers only if it is made of 32-bit words.
#if F64
#define stored uvec4
uvec4 stow(complex a) { return uvec4(unpackDouble2x32(a.x), unpackDouble2x32(a.y)); }
complex unstow(uvec4 a) { return complex(packDouble2x32(a.xy), packDouble2x32(a.zw)); }
#else
#define stored complex
#define stow(a) a
#define unstow(a) a
#endif

stored points[POINTS], spares[POINTS];

complex point(uint slot) { return unstow(points[slot]); }
complex spare(uint slot) { return unstow(spares[slot]); }
void set_point(uint slot, complex value) { points[slot] = stow(value); }
void set_spare(uint slot, complex value) { spares[slot] = stow(value); }

// Runs a statement for each `slot` below `count`. Keep it short: drivers leave long loops rolled.
#define EACH_SLOT(count, statement) [[unroll]] for (uint slot = 0; slot < count; slot++) statement
