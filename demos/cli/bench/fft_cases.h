/* The transforms that `warpline bench fft` and its CUDA baseline both time. */
#ifndef CLI_BENCH_FFT_CASES_H
#define CLI_BENCH_FFT_CASES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct fft_case {
    const char *name;
    uint64_t shape[3];
    uint64_t points; /* of the batch, which is rounded down to whole arrays */
    bool real, f64;
} fft_case;

static const fft_case FFT_CASES[] = {
    {"256", {256, 0, 0}, 1 << 26, false, false},
    {"1000", {1000, 0, 0}, 1 << 26, false, false},
    {"4096", {4096, 0, 0}, 1 << 26, false, false},
    {"1009", {1009, 0, 0}, 1 << 26, false, false},
    {"2^20", {1 << 20, 0, 0}, 1 << 26, false, false},
    {"512x512", {512, 512, 0}, 1 << 18, false, false},
    {"4096x4096", {4096, 4096, 0}, 1 << 24, false, false},
    {"other/16", {16, 0, 0}, 1 << 26, false, false},
    {"other/2039", {2039, 0, 0}, 1 << 26, false, false},
    {"other/8192", {8192, 0, 0}, 1 << 26, false, false},
    {"other/44100", {44100, 0, 0}, 1 << 26, false, false},
    {"other/100003", {100003, 0, 0}, 1 << 26, false, false},
    {"other/2^26", {1 << 26, 0, 0}, 1 << 26, false, false},
    {"other/one-1024", {1024, 0, 0}, 1024, false, false},
    {"other/1080x1920", {1080, 1920, 0}, 1080 * 1920, false, false},
    {"other/256x256x256", {256, 256, 256}, 1 << 24, false, false},
    {"real/4096", {4096, 0, 0}, 1 << 26, true, false},
    {"real/1001", {1001, 0, 0}, 1 << 26, true, false},
    {"real/2^20", {1 << 20, 0, 0}, 1 << 26, true, false},
    {"real/2048x2048", {2048, 2048, 0}, 1 << 22, true, false},
    {"f64/1024", {1024, 0, 0}, 1 << 25, false, true},
    {"f64/2^20", {1 << 20, 0, 0}, 1 << 25, false, true},
};

static inline int fft_case_rank(const fft_case *c) { return c->shape[2] ? 3 : c->shape[1] ? 2 : 1; }

/* The points of one array. */
static inline uint64_t fft_case_size(const fft_case *c) {
    return c->shape[0] * (c->shape[1] ? c->shape[1] : 1) * (c->shape[2] ? c->shape[2] : 1);
}

/* The complex numbers of one array's spectrum. */
static inline uint64_t fft_case_bins(const fft_case *c) {
    const uint64_t length = c->shape[fft_case_rank(c) - 1];
    return c->real ? fft_case_size(c) / length * (length / 2 + 1) : fft_case_size(c);
}

#endif
