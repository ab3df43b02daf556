#include "trials.h"

#include <inttypes.h>
#include <math.h>

enum { GUARD = 0xA5, GUARD_SIZE = 512 };

/* Around the quad, the tiles and the blocks of both tuning columns. */
static const uint32_t counts[] = {0,    1,    2,    3,    5,     127,   1023,  1024,   1025,
                                  2049, 4097, 8191, 8193, 33000, 70001, 70001, 300007, 2500003};
enum { SOFTWARE_TRIALS = WPL_COUNT(counts) - 2 };

static uint32_t draw(const trial *t, uint64_t what, uint32_t choices) {
    return random_u32(t->seed, what) % choices;
}

bool next_trial(trial *t) {
    static uint64_t seed;
    const size_t trials =
        gpu_info->kind == WPL_DEVICE_SOFTWARE ? SOFTWARE_TRIALS : WPL_COUNT(counts);
    assert_ok(wpl_set_tuned(gpu, "piece_limit", 0));
    if (t->number == trials) return false;
    *t = (trial){.number = t->number + 1, .seed = ++seed, .capacity = counts[t->number]};
    t->count = t->capacity;
    t->where = (target)draw(t, 0, TARGET_COUNT);
    if (t->number % 2 == 0) assert_ok(wpl_set_tuned(gpu, "piece_limit", t->capacity / 3));
    if (draw(t, 1, 3) == 0) {
        const uint32_t asked[] = {0, t->capacity / 2, draw(t, 2, t->capacity + 1), UINT32_MAX};
        const uint64_t on_device = asked[draw(t, 3, WPL_COUNT(asked))];
        t->count_from = trial_array(t, &on_device, 1, sizeof(uint32_t));
        if (on_device < t->capacity) t->count = (uint32_t)on_device;
    }
    return true;
}

static void put(uint8_t *bytes, uint64_t element, uint32_t size) {
    for (uint32_t k = 0; k < size; k++) bytes[k] = (uint8_t)(element >> 8 * k);
}

static uint64_t get(const uint8_t *bytes, uint32_t size) {
    uint64_t element = 0;
    for (uint32_t k = 0; k < size; k++) element |= (uint64_t)bytes[k] << 8 * k;
    return element;
}

wpl_buffer *trial_array(trial *t, const uint64_t *elements, uint32_t count, uint32_t size) {
    const uint32_t step = draw(t, 4, 2) ? size : 16;
    const uint64_t start = (uint64_t)step * draw(t, 10 + t->arrays, GUARD_SIZE / 16);
    const uint64_t bytes = (uint64_t)count * size, total = start + bytes + GUARD_SIZE;
    uint8_t *data = memset(host_array(total), GUARD, total);
    for (size_t i = 0; elements && i < count; i++) put(data + start + i * size, elements[i], size);
    assert_true(t->arrays < WPL_COUNT(t->made));
    t->made[t->arrays].whole = device_array(data, total);
    t->made[t->arrays].start = start;
    t->made[t->arrays].slice = slice_of(t->made[t->arrays].whole, start, bytes);
    return t->made[t->arrays++].slice;
}

static bool is_float(wpl_type type) { return type == WPL_F32 || type == WPL_F64; }
static bool is_nan(wpl_type type, uint64_t bits) {
    return is_float(type) && isnan(float_value(type, bits));
}

void assert_elements(const trial *t, wpl_buffer *array, const uint64_t *expected, uint32_t count,
                     wpl_type type) {
    uint32_t k = 0;
    while (t->made[k].slice != array) k++;
    const uint32_t size = wpl_type_size(type);
    const uint64_t start = t->made[k].start, end = start + (uint64_t)count * size;
    const uint8_t *bytes = download(t->made[k].whole);
    for (size_t i = 0; i < count; i++) {
        const uint64_t got = get(bytes + start + i * size, size);
        if (got != expected[i] && !(is_nan(type, got) && is_nan(type, expected[i])))
            fail_msg("%s element %zu is %#" PRIx64 ", not %#" PRIx64 " (count %u of %u, seed %u)",
                     wpl_type_name(type), i, got, expected[i], t->count, t->capacity,
                     (unsigned)t->seed);
    }
    for (uint64_t at = 0, total = wpl_buffer_size(t->made[k].whole); at < total; at++)
        if ((at < start || at >= end) && bytes[at] != GUARD)
            fail_msg("byte %" PRId64 " was overwritten (count %u of %u, seed %u)",
                     (int64_t)(at - start), t->count, t->capacity, (unsigned)t->seed);
}

typedef union number {
    float f32;
    uint32_t u32;
    double f64;
    uint64_t u64;
} number;

uint64_t float_bits(wpl_type type, double value) {
    return type == WPL_F32 ? (number){.f32 = (float)value}.u32 : (number){.f64 = value}.u64;
}

double float_value(wpl_type type, uint64_t bits) {
    return type == WPL_F32 ? (number){.u32 = (uint32_t)bits}.f32 : (number){.u64 = bits}.f64;
}

static uint64_t all_bits(wpl_type type) { return UINT64_MAX >> (64 - 8 * wpl_type_size(type)); }

uint64_t *random_elements(wpl_type type, uint32_t count, uint64_t seed, bool special) {
    const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    const uint32_t kinds = 2 + 2 * (uint32_t)(seed % 3);
    uint64_t *elements = host_array(count * sizeof *elements);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t bits = random_u64(seed, i);
        const bool rare = special && (bits >> 32) % (count / 4 + 1) == 0;
        const double value = rare ? specials[bits % kinds] : (double)(bits % 201) - 100;
        elements[i] = is_float(type) ? float_bits(type, value) : bits & all_bits(type);
    }
    return elements;
}

uint64_t *random_flags(uint32_t count, uint32_t size, uint64_t seed) {
    const float likelihoods[] = {0.5F, 0, 1, 0.0003F, 0.9F};
    uint64_t *flags = host_array(count * sizeof *flags);
    for (uint32_t i = 0; i < count; i++)
        if (random_unit(~seed, i) < likelihoods[seed % WPL_COUNT(likelihoods)])
            flags[i] = (uint64_t)1 << i % (8 * size);
    return flags;
}

static uint64_t sign_of(wpl_type type) {
    return type == WPL_I32 || type == WPL_I64 ? all_bits(type) / 2 + 1 : 0;
}

uint64_t model_identity(wpl_type type, wpl_operator op) {
    if (op == WPL_SUM) return 0;
    if (is_float(type)) return float_bits(type, op == WPL_MINIMUM ? INFINITY : -INFINITY);
    return (op == WPL_MINIMUM ? all_bits(type) : 0) ^ sign_of(type);
}

uint64_t model_combine(wpl_type type, wpl_operator op, uint64_t a, uint64_t b) {
    bool a_below = (a ^ sign_of(type)) < (b ^ sign_of(type));
    if (is_float(type)) {
        const double x = float_value(type, a), y = float_value(type, b);
        if (op == WPL_SUM || isnan(x) || isnan(y)) return float_bits(type, x + y);
        a_below = x < y || (x == y && signbit(x));
    }
    if (op == WPL_SUM) return (a + b) & all_bits(type);
    return a_below == (op == WPL_MINIMUM) ? a : b;
}

const wpl_custom_operator affine_operator = {
    .glsl = "affine((a >> 16) * (b >> 16), a * (b >> 16) + b)",
    .identity = "affine(1, 0)",
    .functions = "uint affine(uint m, uint c) { return m << 16 | c & 0xffffu; }"};

uint64_t model_affine(uint64_t a, uint64_t b) {
    return ((a >> 16) * (b >> 16) & 0xffff) << 16 | ((a * (b >> 16) + b) & 0xffff);
}

/* With odd multipliers, no element's effect dies out. */
uint64_t *random_affine_maps(uint32_t count, uint64_t seed) {
    uint64_t *maps = random_elements(WPL_U32, count, seed, false);
    for (uint32_t i = 0; i < count; i++) maps[i] |= AFFINE_IDENTITY;
    return maps;
}

void force_fallback(bool forced) {
    enum { BY_TICKET = 1, BACKWARDS = 2, SHORT_WINDOW = 4 };
    assert_ok(wpl_set_tuned(gpu, "look_back_order", forced ? BACKWARDS : BY_TICKET));
    assert_ok(wpl_set_tuned(gpu, "look_back_patience", forced ? 1 : 32));
    assert_ok(wpl_set_tuned(gpu, "look_back_window", SHORT_WINDOW));
}
