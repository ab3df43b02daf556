/* Transforms the signals along one axis: in passes, or, where a prime factor is too large for any
 * workgroup, as Bluestein's convolution by two longer transforms. */
#include "fft.h"

#include "fft_chirp.comp.h"

static wpl_buffer *reserve(fft_job *job, fft_scratch_use use, uint64_t points) {
    const uint64_t size = points * job->point_size;
    const uint64_t limit = wpl_device_get_info(job->device)->limits.storage_range;
    if (size > limit)
        wpl_stream_fail(job->stream, WPL_ERROR_LIMIT,
                        "this shape needs %llu bytes of scratch memory, but a binding covers %llu",
                        (unsigned long long)size, (unsigned long long)limit);
    if (wpl_buffer_size(job->scratch[use]) < size)
        job->scratch[use] = wpl_scratch(job->stream, size);
    return job->scratch[use];
}

static fft_side packed(wpl_buffer *buffer, fft_axis axis) {
    return (fft_side){buffer, .pitch = axis.length * axis.columns, .length = axis.length,
                      .scale = 1};
}

fft_side wpl_fft_scratch(fft_job *job, fft_scratch_use use, fft_axis axis) {
    return packed(reserve(job, use, (uint64_t)axis.length * axis.columns * axis.blocks), axis);
}

/* Only the last pass can work in place. The others alternate between the output, where that can
 * hold their results, and scratch memory. */
static void run_passes(fft_job *job, fft_axis axis, const fft_plan *plan, const fft_side *from,
                       const fft_side *to) {
    const bool in_place = from->buffer == to->buffer;
    const bool has_room = to->form == FFT_COMPLEX && to->length == axis.length;
    fft_side source = *from;
    uint32_t done = 1;
    for (uint32_t pass = 0; pass < plan->count; pass++) {
        const uint32_t later = plan->count - 1 - pass;
        fft_side target = *to;
        if (later % 2 == 1 && has_room && !(in_place && pass == 0)) {
            target =
                (fft_side){to->buffer, to->offset, FFT_COMPLEX, to->pitch, to->length, .scale = 1};
        } else if (later > 0) {
            target = wpl_fft_scratch(job, later % 2 ? FFT_PING : FFT_PONG, axis);
        }
        wpl_fft_pass(job, axis, &plan->passes[pass], done, &source, &target);
        done *= plan->passes[pass].line.length;
        source = target;
    }
}

/* The filter's spectrum in `size` points, and then the chirp's conjugate in `length`. */
static wpl_buffer *make_factors(fft_job *job, uint32_t length, uint32_t size) {
    wpl_buffer *factors = reserve(job, FFT_CHIRP, (uint64_t)size + length);
    if (job->chirp_length == length) return factors;
    job->chirp_length = length;
    uint32_t roots[2][2];
    wpl_buffer *table = wpl_fft_table(job, &(fft_line){0}, (uint32_t[]){2 * length, 0}, roots);
    const wpl_kernel_desc desc = {.embedded = job->type == WPL_F64 ? &fft_chirp_f64_kernel
                                                                   : &fft_chirp_f32_kernel};
    WPL_LAUNCH(job->stream, wpl_kernel_shared(job->device, &desc), wpl_threads(size / 2 + 1),
               wpl_buf("table", table), wpl_buf("factors", factors), wpl_u32("points", length),
               wpl_u32("size", size), wpl_values("roots", WPL_U32, roots[0], 2));

    const fft_axis axis = {size, 1, 1};
    fft_side filter = packed(factors, axis);
    filter.scale = 1.0 / size;
    wpl_fft_axis(job, axis, &filter, &filter);
    return factors;
}

static void convolve(fft_job *job, fft_axis axis, fft_side from, fft_side to) {
    const fft_axis longer = {wpl_fft_padded_size(axis.length), axis.columns, axis.blocks};
    fft_side spectrum = wpl_fft_scratch(job, FFT_PADDED, longer);
    if (!spectrum.buffer) return;
    from.factors = to.factors = spectrum.factors = make_factors(job, axis.length, longer.length);
    from.first_factor = to.first_factor = longer.length;
    wpl_fft_axis(job, longer, &from, &spectrum);

    spectrum.factors = NULL;
    spectrum.conjugate = true;
    to.conjugate = !to.conjugate;
    wpl_fft_axis(job, longer, &spectrum, &to);
}

void wpl_fft_axis(fft_job *job, fft_axis axis, const fft_side *from, const fft_side *to) {
    if (wpl_stream_error(job->stream) != WPL_OK) return;
    fft_plan plan;
    if (wpl_fft_plan(job, axis, &plan)) {
        run_passes(job, axis, &plan, from, to);
    } else {
        convolve(job, axis, *from, *to);
    }
}
