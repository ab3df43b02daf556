/* Launches one pass. */
#include "fft.h"
#include "ops/tuning.h"

#include "fft_pass.comp.h"
#include "fft_untangle.comp.h"

enum {
    BURST = 64,        /* bytes that memory prefers to move at once */
    ASSUMED_UNITS = 64 /* where the driver does not tell: too many walkers only wait their turn */
};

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

/* Fewer than the lines need, if workgroups are so large that each should walk through many. */
static uint32_t count_groups(const fft_job *job, const fft_group *group, const fft_side *from,
                             uint32_t needed) {
    const uint32_t units = wpl_device_get_info(job->device)->compute_units;
    const uint32_t size = group->lines * group->line.size * job->point_size;
    const bool plain = from->form == FFT_COMPLEX && !from->factors && from->fold <= 1 &&
                       group->line.method == FFT_DIRECT;
    /* Walkers drift apart, and so must not share a burst. In f64 they run out of registers. */
    const bool suits =
        job->type == WPL_F32 && (group->lines == 1 || group->lines * job->point_size >= BURST);
    if (!plain || !suits || size <= wpl_knob_value(job->device, KNOB_fft_walk_size) * WPL_KIB)
        return needed;
    const uint32_t walkers =
        wpl_knob_value(job->device, KNOB_fft_walkers) * (units ? units : ASSUMED_UNITS);
    return WPL_MIN(WPL_MAX(walkers, 1), needed);
}

static wpl_kernel *pass_kernel(const fft_job *job, fft_axis axis, const fft_group *group,
                               bool walks, uint32_t done, const fft_side *from,
                               const fft_side *to) {
    const fft_line *line = &group->line;
    const wpl_arg constants[] = {wpl_u32("#0", group->lines * line->threads),
                                 wpl_u32("LENGTH", line->length),
                                 wpl_u32("METHOD", line->method),
                                 wpl_u32("RADIX_0", line->radices[0]),
                                 wpl_u32("RADIX_1", line->radices[1]),
                                 wpl_u32("RADIX_2", line->radices[2]),
                                 wpl_u32("RADIX_3", line->radices[3]),
                                 wpl_u32("POINTS", line->points),
                                 wpl_u32("THREADS", line->threads),
                                 wpl_u32("LINES", group->lines),
                                 wpl_u32("PITCH", group->pitch),
                                 wpl_u32("PARTS", group->parts),
                                 wpl_bool("STRIDED", axis.columns > 1),
                                 wpl_bool("FIRST", done == 1),
                                 wpl_bool("LAST", done * line->length == axis.length),
                                 wpl_u32("FOLD", WPL_MAX(from->fold, 1)),
                                 wpl_bool("WALKS", walks),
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

void wpl_fft_pass(const fft_job *job, fft_axis axis, const fft_group *group, uint32_t done,
                  const fft_side *from, const fft_side *to) {
    if (wpl_stream_error(job->stream) != WPL_OK) return;
    const uint32_t lines_per_signal = axis.length / group->line.length;
    const uint32_t line_count = lines_per_signal * axis.columns * axis.blocks;
    const uint32_t needed = (uint32_t)wpl_divide_up(line_count, group->lines);
    const uint32_t groups = count_groups(job, group, from, needed);
    const uint32_t left = axis.length / done;
    const uint32_t tangled = from->form == FFT_TANGLED ? from->length
                             : to->form == FFT_TANGLED ? to->length
                                                       : 0;
    const uint32_t orders[] = {left > group->line.length ? left : from->rows, 2 * tangled};
    uint32_t roots[2][2];
    wpl_buffer *table = wpl_fft_table(job, &group->line, orders, roots);
    wpl_buffer *factors = from->factors ? from->factors : to->factors ? to->factors : table;

    const double wide[] = {to->scale, to->conjugate ? -to->scale : to->scale,
                           from->conjugate ? -1 : 1};
    const float narrow[] = {(float)wide[0], (float)wide[1], (float)wide[2]};
    const void *scales = job->type == WPL_F64 ? (const void *)wide : narrow;

    WPL_LAUNCH(job->stream, pass_kernel(job, axis, group, groups < needed, done, from, to),
               wpl_groups(groups), window("complex_input", job, axis, from),
               window("complex_output", job, axis, to), wpl_buf("table", table),
               wpl_buf("ShortRoots", wpl_fft_short_roots(job)), wpl_buf("factors", factors),
               wpl_values("scales", job->type, scales, 3), wpl_u32("line_count", line_count),
               wpl_u32("lines_per_signal", lines_per_signal), wpl_u32("columns", axis.columns),
               wpl_u32("done", done), wpl_u32("input_offset", lead(job, from)),
               wpl_u32("input_pitch", from->pitch), wpl_u32("input_length", from->length),
               wpl_u32("input_factors", from->first_factor),
               wpl_u32("output_offset", lead(job, to)), wpl_u32("output_pitch", to->pitch),
               wpl_u32("output_length", to->length), wpl_u32("output_factors", to->first_factor),
               wpl_u32("folded_rows", from->rows), wpl_values("pass_roots", WPL_U32, roots[0], 2),
               wpl_values("tangle_roots", WPL_U32, roots[1], 2));
}

void wpl_fft_untangle(const fft_job *job, fft_axis axis, const fft_side *spectra) {
    if (wpl_stream_error(job->stream) != WPL_OK) return;
    uint32_t roots[2][2];
    wpl_buffer *table = wpl_fft_table(job, &(fft_line){0}, (uint32_t[]){2 * axis.length, 0}, roots);
    const wpl_kernel_desc desc = {.embedded = job->type == WPL_F64 ? &fft_untangle_f64_kernel
                                                                   : &fft_untangle_f32_kernel,
                                  .unchecked = true};
    WPL_LAUNCH(job->stream, wpl_kernel_shared(job->device, &desc),
               wpl_threads((uint64_t)axis.blocks * (axis.length / 2 + 1)), wpl_buf("table", table),
               window("spectra", job, axis, spectra), wpl_values("roots", WPL_U32, roots[0], 2),
               wpl_u32("points", axis.length), wpl_u32("rows", axis.blocks),
               wpl_u32("offset", lead(job, spectra)), wpl_u32("pitch", spectra->pitch));
}
