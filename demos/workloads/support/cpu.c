#include "cpu.h"

CPU_KERNEL double sum_of(const float *values, size_t count) {
    double lanes[CPU_LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + CPU_LANES <= count; i += CPU_LANES)
        for (size_t lane = 0; lane < CPU_LANES; lane++) lanes[lane] += values[i + lane];
    for (; i < count; i++) total += values[i];
    for (size_t lane = 0; lane < CPU_LANES; lane++) total += lanes[lane];
    return total;
}

void cpu_sum_parts(const float *values, size_t count, double before[CPU_PARTS + 1]) {
    before[0] = 0;
    PARALLEL_FOR (part, CPU_PARTS) {
        const cpu_range range = cpu_part(part, count);
        before[part + 1] = sum_of(values + range.start, range.end - range.start);
    }
    for (int part = 0; part < CPU_PARTS; part++) before[part + 1] += before[part];
}
