/* The probe for the ceiling of arithmetic: see arithmetic.glsl. */
#include "compare_arithmetic.comp.h"
#include "gather.h"

#include <math.h>

enum { ROUNDS = 1024, CHAINS = 4 };

#define FACTOR 0.999
#define TERM 0.001
#define QUOTE(text) #text
#define SETTING(name, value) name "=" QUOTE(value)

static float start_of(const workload_problem *p, size_t index) {
    const size_t texel = index / 4, row = texel / p->size[1];
    return 0.25F * (float)(index % 4) + (float)((row + texel % p->size[1]) % 8);
}

static double value_at(const workload_problem *p, size_t index) {
    const double fixed_point = TERM / (1 - FACTOR), mean = start_of(p, index) + (CHAINS - 1) / 2.0;
    return CHAINS * (fixed_point + (mean - fixed_point) * pow(FACTOR, ROUNDS));
}

static void count_flops(workload_problem *p) { p->flops = 2.0 * 4 * CHAINS * ROUNDS * p->items; }

void gather_arithmetic_init(gather_kernel *kernel) {
    static const char *const settings[] = {SETTING("factor", FACTOR), SETTING("term", TERM)};
    gather_kernel_init(kernel, "arithmetic", workload_shader("demos/compare/arithmetic.glsl"),
                       settings, WPL_COUNT(settings));
    kernel->embedded = &compare_arithmetic_kernel;
    kernel->workload.software_size = 96;
    kernel->workload.gpu_size = 1024;
    kernel->workload.fill = count_flops;
    kernel->workload.value_at = value_at;
    kernel->workload.samples = 1 << 12;
    kernel->workload.portable = false;
}
