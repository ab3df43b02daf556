/* What the files of the FFT share. A transform runs axis by axis (fft.c), an axis in passes through
 * memory (axis.c), and a pass in stages within a workgroup (plan.c, pass.c, tables.c). */
#ifndef WPL_OPS_FFT_H
#define WPL_OPS_FFT_H

#include <warpline/ops/fft.h>

enum { FFT_MAX_RADIX = 32, FFT_MAX_STAGES = 4, FFT_MAX_PASSES = 8, FFT_MAX_PRIMES = 32 };

typedef enum fft_method { FFT_DIRECT, FFT_RADER, FFT_BLUESTEIN } fft_method;

/* How one line is transformed. Without padding, as it is part of a table's key. */
typedef struct fft_line {
    uint32_t length;
    uint32_t method;
    uint32_t size; /* the product of the radices: `length`, or that of the convolution */
    uint32_t stages, radices[FFT_MAX_STAGES];
    uint32_t threads, points; /* threads for the line, and points for each */
} fft_line;

/* How a workgroup holds its lines. */
typedef struct fft_group {
    fft_line line;
    uint32_t lines, pitch, parts;
} fft_group;

typedef struct fft_plan {
    uint32_t count;
    fft_group passes[FFT_MAX_PASSES];
} fft_plan;

/* `blocks` blocks, each of `columns` interleaved signals of `length` points. */
typedef struct fft_axis {
    uint32_t length, columns, blocks;
} fft_axis;

typedef enum fft_form {
    FFT_COMPLEX,
    FFT_REAL,
    FFT_HALF,   /* the first half of a real signal's spectrum */
    FFT_TANGLED /* the same, where the signal is taken as a complex one of half its length */
} fft_form;

/* What a transform reads or writes. */
typedef struct fft_side {
    wpl_buffer *buffer;
    uint64_t offset; /* in bytes */
    fft_form form;
    uint32_t pitch;  /* between blocks, in elements of that form */
    uint32_t length; /* the points of a signal: all that are read, or as many as are written */
    bool conjugate;
    double scale; /* of an output */
    /* Points are divided by these as they are read, or multiplied as they are written. */
    wpl_buffer *factors;
    uint32_t first_factor;
    /* Of an input: its arrays have `rows` signals, and get a first pass of radix `fold` across
     * them. */
    uint32_t fold, rows;
} fft_side;

typedef enum fft_scratch_use {
    FFT_PING,
    FFT_PONG,
    FFT_SPECTRUM,
    FFT_PADDED,
    FFT_CHIRP,
    FFT_SCRATCH_USES
} fft_scratch_use;

/* One call of wpl_fft. */
typedef struct fft_job {
    wpl_stream *stream;
    wpl_device *device;
    wpl_type type;
    uint32_t point_size; /* the bytes of a complex number */
    wpl_buffer *scratch[FFT_SCRATCH_USES];
    uint32_t chirp_length; /* for which FFT_CHIRP holds the factors, or 0 */
} fft_job;

/* plan.c */

/* The size of Bluestein's convolution for this length. */
uint32_t wpl_fft_padded_size(uint32_t length);

/* False if the length has a prime factor that no workgroup can hold. */
bool wpl_fft_plan(const fft_job *job, fft_axis axis, fft_plan *plan);

/* tables.c */

wpl_buffer *wpl_fft_short_roots(const fft_job *job);

/* The constants of `line`, and the roots of unity of two orders, each of which may be 0.
 * `roots` gets what long_root() in roots.glsl needs to find each. */
wpl_buffer *wpl_fft_table(const fft_job *job, const fft_line *line, const uint32_t orders[2],
                          uint32_t roots[2][2]);

/* pass.c */

/* `done` is the product of the line lengths of the passes before this one. */
void wpl_fft_pass(const fft_job *job, fft_axis axis, const fft_group *group, uint32_t done,
                  const fft_side *from, const fft_side *to);

/* A pass of its own that turns the complex spectra of halved real signals into twice the real ones.
 */
void wpl_fft_untangle(const fft_job *job, fft_axis axis, const fft_side *spectra);

/* axis.c */

/* Packed complex signals, in scratch memory that serves the same use throughout the job. */
fft_side wpl_fft_scratch(fft_job *job, fft_scratch_use use, fft_axis axis);

void wpl_fft_axis(fft_job *job, fft_axis axis, const fft_side *from, const fft_side *to);

#endif
