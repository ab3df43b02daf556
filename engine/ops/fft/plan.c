/* Splits a length into passes, and each pass into stages that suit the device. */
#include "fft.h"
#include "ops/tuning.h"

enum {
    BANK_ROW = 128,          /* bytes that shared memory serves at once */
    THREAD_BYTES = 256,      /* of registers that a thread's points may fill */
    GROUP_BYTES = 96 * 1024, /* and those of a workgroup */
    SMALL_JOB = 1 << 20,     /* points that leave a large GPU partly idle */
    CACHED_JOB = 1 << 22,    /* points that mostly fit its cache */
    SECTOR = 32              /* the least bytes that memory moves */
};

/* What one pass may use. */
typedef struct budget {
    uint32_t point_size, radix, prime, points;
    uint32_t threads, wanted_threads, shared, whole_shared, compute_units, subgroup;
    uint32_t wanted_lines, long_lines, least_lines;
    bool strided;
} budget;

/* In descending order, with repeats. Returns how many. */
static uint32_t prime_factors(uint32_t number, uint32_t primes[FFT_MAX_PRIMES]) {
    uint32_t count = 0;
    for (uint32_t prime = 2; number > 1; prime++) {
        if (prime > number / prime) prime = number;
        for (; number % prime == 0; number /= prime) {
            memmove(primes + 1, primes, count++ * sizeof *primes);
            primes[0] = prime;
        }
    }
    return count;
}

static uint32_t largest_prime(uint32_t number) {
    uint32_t primes[FFT_MAX_PRIMES];
    return prime_factors(number, primes) ? primes[0] : 1;
}

/* Whether more threads, with smaller butterflies, finish it sooner. */
static bool is_small(fft_axis axis, bool strided) {
    const uint64_t points = (uint64_t)axis.length * axis.columns * axis.blocks;
    return points < SMALL_JOB ||
           (points <= CACHED_JOB && !strided && largest_prime(axis.length) <= FFT_MAX_RADIX);
}

static budget make_budget(const fft_job *job, fft_axis axis, bool strided) {
    wpl_device *device = job->device;
    const wpl_device_info *info = wpl_device_get_info(device);
    const uint32_t size = job->point_size, points = THREAD_BYTES / size;
    const wpl_knob radix = is_small(axis, strided) ? KNOB_fft_small_radix
                           : strided               ? KNOB_fft_strided_radix
                                                   : KNOB_fft_radix;
    const uint32_t width = strided ? wpl_knob_value(device, KNOB_fft_width) : 0;
    const uint32_t least_width = strided ? wpl_knob_value(device, KNOB_fft_least_width) : 0;
    /* Of its two shared arrays, the kernel uses one. The other still has an element. */
    const uint32_t shared = info->limits.shared_memory - size;
    return (budget){.point_size = size,
                    .radix = WPL_MIN(wpl_knob_value(device, radix), points),
                    .prime = WPL_MIN(WPL_MAX(wpl_knob_value(device, KNOB_fft_prime), 7), points),
                    .points = points,
                    .threads = WPL_MIN(info->limits.group_invocations, info->limits.group_size[0]),
                    .wanted_threads = wpl_knob_value(device, KNOB_fft_group),
                    .shared = shared,
                    .whole_shared = WPL_MIN(wpl_knob_value(device, KNOB_fft_shared) * 1024, shared),
                    .compute_units = info->compute_units,
                    .subgroup = WPL_MAX(info->subgroup_size, 1),
                    .wanted_lines = WPL_MAX(WPL_MAX(width, least_width) / size, 1),
                    .long_lines = wpl_knob_value(device, KNOB_fft_long_width) / size,
                    .least_lines = WPL_MAX(least_width / size, 1),
                    .strided = strided};
}

uint32_t wpl_fft_padded_size(uint32_t length) {
    static const uint32_t leads[] = {16, 18, 20, 24, 25, 28};
    for (uint32_t scale = 1;; scale *= 2)
        for (size_t i = 0; i < WPL_COUNT(leads); i++)
            if (leads[i] * scale >= 2 * length - 1) return leads[i] * scale;
}

typedef struct search {
    const budget *budget;
    fft_line best;
    uint64_t best_cost;
} search;

/* Each stage costs a slot for every point, and for every thread's idle one. Few threads cost too:
 * they hide less latency, and on a contiguous line they read scattered pieces. A convolution is
 * bound by arithmetic, so there whole subgroups count for more than spare registers. */
static void weigh(search *s, fft_line line) {
    const budget *b = s->budget;
    const bool convolves = line.method != FFT_DIRECT && !b->strided && line.threads > b->subgroup;
    const uint64_t threads = wpl_align_up(line.threads, convolves ? b->subgroup : 1);
    uint64_t cost = (b->strided ? 1 : 4) * line.size / line.threads;
    line.points = 0;
    for (uint32_t stage = 0; stage < line.stages; stage++) {
        const uint32_t radix = line.radices[stage];
        const uint32_t slots = (uint32_t)wpl_divide_up(line.size / radix, line.threads) * radix;
        line.points = WPL_MAX(line.points, slots);
        cost += slots * threads;
    }
    const uint32_t load = convolves ? WPL_MAX(line.radices[0], line.points * 2 / 3) : line.points;
    if (load > b->radix) cost += 2 * (uint64_t)line.size * (load - b->radix) / b->radix;
    if (line.points > b->points || line.threads * b->least_lines > b->threads) return;
    if (cost >= s->best_cost) return;
    s->best = line;
    s->best_cost = cost;
}

/* Tries every way to finish `line` with descending radices whose product is `rest`. */
static void try_radices(search *s, fft_line line, uint32_t rest, uint32_t largest) {
    if (rest == 1) {
        for (uint32_t stage = 0; stage < line.stages; stage++) {
            line.threads = line.size / line.radices[stage];
            weigh(s, line);
        }
        return;
    }
    const uint32_t stage = line.stages++;
    for (uint32_t radix = WPL_MIN(largest, rest); radix > 1; radix--) {
        uint32_t reach = radix;
        for (uint32_t later = line.stages; later < FFT_MAX_STAGES; later++) reach *= radix;
        if (reach < rest) return;
        line.radices[stage] = radix;
        if (rest % radix == 0) try_radices(s, line, rest / radix, radix);
    }
}

static bool choose_stages(const budget *b, uint32_t length, fft_method method, uint32_t size,
                          fft_line *line) {
    const fft_line start = {length, method, size, .radices = {1, 1, 1, 1}};
    search s = {b, start, UINT64_MAX};
    if (size * (uint64_t)b->point_size > GROUP_BYTES || largest_prime(size) > b->prime)
        return false;
    if (size == 1) weigh(&s, (fft_line){1, method, 1, 1, {1, 1, 1, 1}, .threads = 1});
    try_radices(&s, start, size, WPL_MIN(b->points, FFT_MAX_RADIX));
    *line = s.best;
    return s.best_cost != UINT64_MAX;
}

static bool choose_method(const budget *b, uint32_t length, fft_line *line) {
    const uint32_t prime = largest_prime(length);
    if (prime <= b->prime) return choose_stages(b, length, FFT_DIRECT, length, line);
    if (prime == length && choose_stages(b, length, FFT_RADER, length - 1, line)) return true;
    return choose_stages(b, length, FFT_BLUESTEIN, wpl_fft_padded_size(length), line);
}

/* A line's size with the gaps that stages.glsl leaves: those of a way back are among them. */
static uint32_t padded_line(const fft_line *line) {
    uint32_t size = line->size;
    for (uint32_t stage = 0; stage < line->stages; stage++) {
        const bool is_last = stage + 1 == line->stages && line->method == FFT_DIRECT;
        if (!is_last) size = WPL_MAX(size, line->size + line->size / line->radices[stage]);
    }
    return size;
}

/* Sets a pitch that starts neighbouring threads' lines in different banks. */
static bool fit_shared(const budget *b, fft_group *group, uint32_t parts, uint32_t limit) {
    const uint32_t element = b->point_size / parts, banks = BANK_ROW / element;
    const uint32_t skew = b->strided ? WPL_MAX(banks / group->lines, 1) : group->line.threads;
    const uint32_t size = padded_line(&group->line);
    group->parts = parts;
    group->pitch = size + (skew % banks + banks - size % banks) % banks;
    return (uint64_t)group->lines * group->pitch * element <= limit;
}

/* Taking turns costs barriers, of which a convolution has enough. In f64 it costs far more:
 * NVIDIA's compiler then keeps the points in memory. */
static bool fits(const budget *b, fft_group *group) {
    const bool may_split = b->point_size == 2 * sizeof(float);
    const uint32_t whole =
        may_split && group->line.method == FFT_DIRECT ? b->whole_shared : b->shared;
    return group->lines * group->line.threads <= b->threads &&
           group->lines * group->line.size * b->point_size <= GROUP_BYTES &&
           (fit_shared(b, group, 1, whole) || (may_split && fit_shared(b, group, 2, b->shared)));
}

static bool plan_pass(const budget *b, fft_axis axis, uint32_t length, fft_group *group) {
    if (!choose_method(b, length, &group->line)) return false;
    const uint64_t line_count = (uint64_t)axis.length / length * axis.columns * axis.blocks;
    group->lines = b->wanted_lines;
    while (group->lines * b->point_size > SECTOR && group->lines > b->least_lines &&
           line_count < group->lines * b->compute_units)
        group->lines /= 2;
    while (group->lines > WPL_MAX(b->long_lines, b->least_lines) &&
           group->lines * group->line.size * b->point_size > b->whole_shared)
        group->lines /= 2;
    const uint32_t threads = b->wanted_threads / (group->line.method == FFT_DIRECT ? 1 : 2);
    while (2 * group->lines * group->line.threads <= threads) group->lines *= 2;
    for (; group->lines >= b->least_lines; group->lines /= 2)
        if (fits(b, group)) return true;
    return false;
}

/* Deals the primes, largest first, each to the shortest line so far. A prime that needs a
 * convolution counts as longer, which tends to leave it alone in its line. */
static bool plan_passes(const budget *b, fft_axis axis, uint32_t count, fft_plan *plan) {
    uint32_t primes[FFT_MAX_PRIMES], lengths[FFT_MAX_PASSES];
    uint64_t weights[FFT_MAX_PASSES];
    const uint32_t prime_count = prime_factors(axis.length, primes);
    if (count > WPL_MAX(prime_count, 1)) return false;
    for (uint32_t pass = 0; pass < count; pass++) weights[pass] = lengths[pass] = 1;
    for (uint32_t i = 0; i < prime_count; i++) {
        uint32_t shortest = 0;
        for (uint32_t pass = 1; pass < count; pass++)
            if (weights[pass] < weights[shortest]) shortest = pass;
        lengths[shortest] *= primes[i];
        weights[shortest] *= primes[i] > b->prime ? 4 * (uint64_t)primes[i] : primes[i];
    }
    plan->count = count;
    for (uint32_t pass = 0; pass < count; pass++) {
        budget narrow = *b;
        narrow.least_lines = 1; /* a prime cannot be split to make room for its neighbours */
        const bool is_prime = largest_prime(lengths[pass]) == lengths[pass];
        if (!plan_pass(b, axis, lengths[pass], &plan->passes[pass]) &&
            !(is_prime && plan_pass(&narrow, axis, lengths[pass], &plan->passes[pass])))
            return false;
    }
    return true;
}

bool wpl_fft_plan(const fft_job *job, fft_axis axis, fft_plan *plan) {
    const budget whole = make_budget(job, axis, axis.columns > 1);
    if (plan_passes(&whole, axis, 1, plan)) return true;
    const budget split = make_budget(job, axis, true);
    for (uint32_t count = 2; count <= FFT_MAX_PASSES; count++)
        if (plan_passes(&split, axis, count, plan)) return true;
    return false;
}
