/* For the CPU's runners and references. */
#ifndef WORKLOADS_CPU_H
#define WORKLOADS_CPU_H

#include "workloads/workload.h"

#define CPU_PARALLEL _Pragma("omp parallel for")

#define PARALLEL_FOR(index, count)                                                                 \
    CPU_PARALLEL for (ptrdiff_t index = 0; index < (ptrdiff_t)(count); index++) /* NOLINT */

/* An inner loop is compiled for AVX2 as well, where the loader can pick at run time. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__SANITIZE_THREAD__)
#define CPU_KERNEL __attribute__((target_clones("arch=x86-64-v3", "default"))) static
#else
#define CPU_KERNEL static
#endif

enum {
    CPU_PARTS = 64, /* of an array, for the threads to share */
    CPU_LANES = 32  /* independent values in an inner loop, for the compiler to vectorize */
};

typedef struct cpu_range {
    size_t start, end;
} cpu_range;

/* A short array is one part, and the others are empty. */
static inline int cpu_parts(size_t count) { return count < 1 << 15 ? 1 : CPU_PARTS; }

static inline cpu_range cpu_part(ptrdiff_t part, size_t count) {
    const uint64_t parts = (uint64_t)cpu_parts(count), which = (uint64_t)part;
    if (which >= parts) return (cpu_range){count, count};
    return (cpu_range){(size_t)(count * which / parts), (size_t)(count * (which + 1) / parts)};
}

/* The sum of the values before each part, and last of all of them. */
void cpu_sum_parts(const float *values, size_t count, double before[CPU_PARTS + 1]);

static inline size_t clamped_index(ptrdiff_t index, size_t count) {
    return index < 0 ? 0 : (size_t)index < count ? (size_t)index : count - 1;
}

typedef enum cpu_library { CPU_OPENBLAS, CPU_FFTW } cpu_library;
typedef void (*cpu_function)(void);

/* A function of an optional library, or NULL: also when WARPLINE_CPU_LIBRARIES is 0. */
cpu_function cpu_lookup(cpu_library library, const char *name);

/* What the CPU column runs on, in words. */
void cpu_describe(char *text, size_t size);

#endif
