// Bitonic sort (Batcher, 1968; on GPUs Purcell and others, 2003, and Govindaraju and others, 2005).
// A fragment cannot swap two keys, so both ends of each comparison make it and keep their own side.
// In this form of the network the lower index always keeps the lower key, so keys that are missing
// past the end never move. A pass does two steps between texels, and a merge's last does the two
// within them as well. With two outputs, the keys' indices move with them and break ties.

uniform sampler2D keys, indices;
uniform int count;
uniform int first_step, second_step; // a texel's partner is its index xor these; 0 for none
uniform bool mirrored;               // the first step starts a merge
uniform bool finishes;

const float PAST_THE_END = 1e9;

struct Items {
    vec4 key, index;
    ivec4 rank; // orders as the keys do, with the zeros equal and NaNs last
};

Items load(int at) {
    Items items;
    items.key = padded_texel(keys, at, count, uintBitsToFloat(0x7fc00000u));
#ifdef FIRST
    items.index =
        mix(vec4(PAST_THE_END), vec4(4 * at + LANES), lessThan(4 * at + LANES, ivec4(count)));
#else
    items.index = padded_texel(indices, at, count, PAST_THE_END);
#endif
    ivec4 bits = floatBitsToInt(items.key), size = bits & 0x7fffffff;
    for (int i = 0; i < 4; i++)
        items.rank[i] = size[i] > 0x7f800000 ? 0x7fffffff : bits[i] < 0 ? -size[i] : size[i];
    return items;
}

#define SHUFFLED(items, order) Items(items.key.order, items.index.order, items.rank.order)

bool precedes(Items a, Items b, int i) {
    return a.rank[i] < b.rank[i] ||
           (OUTPUTS == 2 && a.rank[i] == b.rank[i] && a.index[i] < b.index[i]);
}

Items exchange(Items mine, Items other, bvec4 keeps_lower) {
    for (int i = 0; i < 4; i++) {
        bool swaps = keeps_lower[i] ? precedes(other, mine, i) : precedes(mine, other, i);
        mine.key[i] = swaps ? other.key[i] : mine.key[i];
        mine.index[i] = swaps ? other.index[i] : mine.index[i];
        mine.rank[i] = swaps ? other.rank[i] : mine.rank[i];
    }
    return mine;
}

const bvec4 LOWER_HALF = bvec4(true, true, false, false), EVEN = bvec4(true, false, true, false);

Items after_first_step(int at) {
    Items other = load(at ^ first_step);
    if (mirrored) other = SHUFFLED(other, wzyx);
    return exchange(load(at), other, bvec4(at < (at ^ first_step)));
}

Items sorted(int at) {
#ifdef FIRST
    Items items = load(at);
    items = exchange(items, SHUFFLED(items, yxwz), EVEN);
    items = exchange(items, SHUFFLED(items, wzyx), LOWER_HALF);
#else
    Items items = after_first_step(at);
    if (second_step != 0)
        items = exchange(items, after_first_step(at ^ second_step), bvec4(at < (at ^ second_step)));
    if (!finishes) return items;
    items = exchange(items, SHUFFLED(items, zwxy), LOWER_HALF);
#endif
    return exchange(items, SHUFFLED(items, yxwz), EVEN);
}

#if OUTPUTS == 1
vec4 gather(ivec2 at) { return sorted(texel_index(at)).key; }
#else
void gather(ivec2 at, out vec4 results[2]) {
    Items items = sorted(texel_index(at));
    results[0] = items.key;
    results[1] = items.index;
}
#endif
