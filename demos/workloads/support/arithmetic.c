/* The probe for the ceiling of arithmetic: see arithmetic.glsl. */
#include "compare_arithmetic.comp.h"
#include "cpu.h"
#include "gather.h"

#include <math.h>

enum { ROUNDS = 1024, CHAINS = 4, LANES = 96 }; /* lanes enough to hide the latency of AVX2 */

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

CPU_KERNEL void iterate(float values[LANES]) {
    float lanes[LANES];
    memcpy(lanes, values, sizeof lanes);
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < LANES; i++) lanes[i] = lanes[i] * (float)FACTOR + (float)TERM;
    memcpy(values, lanes, sizeof lanes);
}

static void on_cpu(workload_job *job) {
    enum { OUTPUTS = LANES / CHAINS };
    const workload_problem *p = job->problem;
    const size_t count = array_count(&p->arrays[0]);
    PARALLEL_FOR (group, (count + OUTPUTS - 1) / OUTPUTS) {
        const size_t first = (size_t)group * OUTPUTS;
        float chains[OUTPUTS][CHAINS];
        for (size_t i = 0; i < OUTPUTS; i++) {
            const float start = start_of(p, first + i);
            for (int chain = 0; chain < CHAINS; chain++) chains[i][chain] = start + (float)chain;
        }
        iterate((float *)chains);
        for (size_t i = 0; i < OUTPUTS && first + i < count; i++)
            floats_of(p, 0)[first + i] = chains[i][0] + chains[i][1] + chains[i][2] + chains[i][3];
    }
}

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
    kernel->workload.cpu.run = on_cpu;
}
