/* Fast Fourier transforms. */
#ifndef WARPLINE_OPS_FFT_H
#define WARPLINE_OPS_FFT_H

#include "../warpline.h"

/* Arrays are packed in C's order, and a complex number is its real part, then its imaginary part.
 * A buffer of complex numbers starts at a multiple of their size. */
typedef struct wpl_fft_desc {
    wpl_buffer *input;
    /* Default: in place. Otherwise it must not overlap `input`, which then keeps its values. */
    wpl_buffer *output;
    /* Any lengths, as NumPy lists them: {n}, {rows, columns} or {planes, rows, columns}. */
    uint64_t shape[3];
    uint64_t batches; /* arrays of that shape, one after the other; default 1 */
    wpl_type type;    /* of each part: WPL_F32 or WPL_F64 */
    bool inverse;
    /* The signal is real, and its spectrum holds n / 2 + 1 numbers along the last axis, of length
     * n. In place, each row of the signal is padded to the bytes of a row of the spectrum. */
    bool real;
    bool unscaled; /* an inverse does not divide by the number of points, as in FFTW */
} wpl_fft_desc;

/* NumPy's fftn, ifftn, rfftn or irfftn of each array in the batch.
 *
 * There is no plan to keep: the device holds on to the kernels and twiddle factors that the first
 * call for a shape makes. Fails with WPL_ERROR_ARGUMENT for a wrong description or a short buffer,
 * WPL_ERROR_UNSUPPORTED for f64 on a device without it, and WPL_ERROR_LIMIT if one array of the
 * batch, or the scratch memory for it, is more than one binding covers. */
WPL_API wpl_result wpl_fft(wpl_stream *stream, const wpl_fft_desc *desc);

#endif
