/* Launches one pass. */
#include "fft.h"

#include "fft_pass.comp.h"

static uint32_t element_size(const fft_job *job, const fft_side *side) {
    return side->form == FFT_REAL ? job->point_size / 2 : job->point_size;
}

static wpl_arg window(const char *name, const fft_job *job, fft_axis axis, const fft_side *side) {
    const uint64_t size = (uint64_t)axis.blocks * side->pitch * element_size(job, side);
    return wpl_window(name, side->buffer, side->offset, size);
}

static uint32_t lead(const fft_job *job, const fft_side *side) {
    return wpl_window_lead(side->buffer, side->offset) / element_size(job, side);
}

static wpl_kernel *pass_kernel(const fft_job *job, fft_axis axis, const fft_group *group,
                               uint32_t done, const fft_side *from, const fft_side *to) {
    const fft_line *line = &group->line;
    const wpl_arg constants[] = {
        wpl_u32("#0", group->lines * line->threads),
        wpl_u32("LENGTH", line->length),
        wpl_u32("METHOD", line->method),
        wpl_u32("RADIX_0", line->radices[0]),
        wpl_u32("RADIX_1", line->radices[1]),
        wpl_u32("RADIX_2", line->radices[2]),
        wpl_u32("RADIX_3", line->radices[3]),
        wpl_u32("POINTS", WPL_MAX(line->points, 4)),
        wpl_u32("THREADS", line->threads),
        wpl_u32("LINES", group->lines),
        wpl_u32("PITCH", group->pitch),
        wpl_u32("PARTS", group->parts),
        wpl_bool("INPUT_ACROSS", axis.columns > 1 || axis.length > line->length),
        wpl_bool("OUTPUT_ACROSS", axis.columns > 1 || done > 1),
        wpl_bool("FOLLOWS", done > 1),
        wpl_u32("INPUT_FORM", from->form),
        wpl_u32("OUTPUT_FORM", to->form),
        wpl_bool("INPUT_FACTORS", from->factors != NULL),
        wpl_bool("OUTPUT_FACTORS", to->factors != NULL)};
    const wpl_kernel_desc desc = {.embedded = job->type == WPL_F64 ? &fft_pass_f64_kernel
                                                                   : &fft_pass_f32_kernel,
                                  .constants = constants,
                                  .constant_count = WPL_COUNT(constants),
                                  .unchecked = true};
    return wpl_kernel_shared(job->device, &desc);
}

/* The order of the long roots that a pass needs, or 0. */
static uint32_t root_order(const fft_line *line, uint32_t done, const fft_side *from,
                           const fft_side *to) {
    if (done > 1) return done * line->length;
    if (from->form == FFT_TANGLED) return 2 * from->length;
    return to->form == FFT_TANGLED ? 2 * line->length : 0;
}

void wpl_fft_pass(const fft_job *job, fft_axis axis, const fft_group *group, uint32_t done,
                  const fft_side *from, const fft_side *to) {
    if (wpl_stream_error(job->stream) != WPL_OK) return;
    const uint32_t lines_per_signal = axis.length / group->line.length;
    const uint32_t line_count = lines_per_signal * axis.columns * axis.blocks;
    const uint32_t order = root_order(&group->line, done, from, to);
    wpl_buffer *table = wpl_fft_table(job, &group->line, order);
    wpl_buffer *factors = from->factors ? from->factors : to->factors ? to->factors : table;

    const double wide[] = {to->scale, to->conjugate ? -to->scale : to->scale,
                           from->conjugate ? -1 : 1};
    const float narrow[] = {(float)wide[0], (float)wide[1], (float)wide[2]};
    const void *scales = job->type == WPL_F64 ? (const void *)wide : narrow;

    WPL_LAUNCH(job->stream, pass_kernel(job, axis, group, done, from, to),
               wpl_groups(wpl_divide_up(line_count, group->lines)),
               window("complex_input", job, axis, from), window("complex_output", job, axis, to),
               wpl_buf("table", table), wpl_buf("ShortRoots", wpl_fft_short_roots(job)),
               wpl_buf("factors", factors), wpl_values("scales", job->type, scales, 3),
               wpl_u32("line_count", line_count), wpl_u32("lines_per_signal", lines_per_signal),
               wpl_u32("columns", axis.columns), wpl_u32("done", done),
               wpl_u32("input_offset", lead(job, from)), wpl_u32("input_pitch", from->pitch),
               wpl_u32("input_length", from->length), wpl_u32("input_factors", from->first_factor),
               wpl_u32("output_offset", lead(job, to)), wpl_u32("output_pitch", to->pitch),
               wpl_u32("output_length", to->length), wpl_u32("output_factors", to->first_factor),
               wpl_u32("root_shift", wpl_fft_root_shift(order)));
}
