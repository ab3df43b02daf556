/* The FFT of a batch of arrays: one axis after another, a chunk of the batch at a time. */
#include "fft.h"
#include "ops/blas_real.h"
#include "ops/tuning.h"

enum { MAX_RANK = 3, MAX_GROWTH = 6 };

/* A checked description. Sizes are those of one array. */
typedef struct fft_problem {
    const wpl_fft_desc *desc;
    wpl_buffer *input, *output;
    uint32_t rank, rows;    /* rows along the last axis */
    uint32_t length, width; /* of a row, and of its spectrum */
    uint32_t signal_pitch;  /* between rows: in complex numbers, or in real ones */
    uint64_t input_size, output_size, batch;
    double scale;
} fft_problem;

static wpl_result measure(const fft_job *job, fft_problem *p) {
    const wpl_fft_desc *desc = p->desc;
    const uint64_t *shape = desc->shape;
    if (!shape[0] || (!shape[1] && shape[2]))
        return wpl_stream_fail(job->stream, WPL_ERROR_ARGUMENT,
                               "shape[%d] is 0, but an axis needs a point", shape[0] != 0);
    p->rank = shape[2] ? MAX_RANK : shape[1] ? 2 : 1;
    const uint64_t length = shape[p->rank - 1], width = desc->real ? length / 2 + 1 : length;
    double rows = 1;
    for (uint32_t axis = 0; axis + 1 < p->rank; axis++) rows *= (double)shape[axis];
    const uint64_t limit = wpl_device_get_info(job->device)->limits.storage_range;
    const double size = rows * (double)width * job->point_size;
    if (size > (double)limit)
        return wpl_stream_fail(job->stream, WPL_ERROR_LIMIT,
                               "an array of this shape has %.0f bytes, but a binding covers %llu",
                               size, (unsigned long long)limit);

    p->rows = (uint32_t)rows;
    p->length = (uint32_t)length;
    p->width = (uint32_t)width;
    p->signal_pitch = desc->real && p->input == p->output ? 2 * p->width : p->length;
    const uint64_t signal_size =
        (uint64_t)p->rows * p->signal_pitch * job->point_size / (desc->real ? 2 : 1);
    p->input_size = desc->inverse ? (uint64_t)size : signal_size;
    p->output_size = desc->inverse ? signal_size : (uint64_t)size;
    p->batch = desc->batches ? desc->batches : 1;
    p->scale = desc->inverse && !desc->unscaled ? 1 / (rows * (double)length) : 1;
    return WPL_OK;
}

static wpl_result check_buffer(const fft_job *job, const fft_problem *p, const char *name,
                               const wpl_buffer *buffer, uint64_t size, bool is_real) {
    const uint32_t element = job->point_size / (is_real ? 2 : 1);
    const uint64_t count = size / element;
    const uint64_t total =
        count > UINT64_MAX / WPL_MAX(p->batch, 1) ? UINT64_MAX : p->batch * count;
    WPL_TRY(wpl_require(job->stream, name, buffer, total, element));
    if (wpl_window_lead(buffer, 0) % element == 0) return WPL_OK;
    return wpl_stream_fail(job->stream, WPL_ERROR_ARGUMENT,
                           "%s must start at a multiple of %u bytes", name, element);
}

static wpl_result check(const fft_job *job, fft_problem *p) {
    const wpl_fft_desc *desc = p->desc;
    const bool in_place = !desc->output || wpl_buffers_coincide(desc->input, desc->output);
    p->input = desc->input;
    p->output = in_place ? desc->input : desc->output;
    WPL_TRY(blas_check_real(job->stream, job->type));
    WPL_TRY(measure(job, p));
    WPL_TRY(check_buffer(job, p, "input", p->input, p->input_size, desc->real && !desc->inverse));
    WPL_TRY(check_buffer(job, p, "output", desc->output ? desc->output : desc->input,
                         p->output_size, desc->real && desc->inverse));
    if (in_place || !wpl_buffers_overlap(p->input, p->batch * p->input_size, p->output,
                                         p->batch * p->output_size))
        return WPL_OK;
    return wpl_stream_fail(job->stream, WPL_ERROR_ARGUMENT,
                           "output overlaps input; to work in place, both must start together");
}

static fft_side side_of(const fft_problem *p, wpl_buffer *buffer, uint64_t offset) {
    return (fft_side){buffer,    offset,           FFT_COMPLEX, p->width,
                      p->length, p->desc->inverse, .scale = 1};
}

static bool takes_one_pass(const fft_job *job, fft_axis axis) {
    fft_plan plan;
    return wpl_fft_plan(job, axis, &plan) && plan.count == 1;
}

/* Even real rows are taken as complex ones of half the length. The spectrum is untangled as it is
 * read, which any plan can do; or as it is written, which needs whole rows in a workgroup; or in
 * a pass of its own, which pays where the full length would need several. */
typedef enum halving { NOT_HALVED, UNTANGLED_WITHIN, UNTANGLED_AFTER } halving;

static halving choose_halving(const fft_job *job, const fft_problem *p, fft_axis half,
                              const fft_side *signal) {
    if (!p->desc->real || p->length % 2 ||
        wpl_window_lead(signal->buffer, signal->offset) % job->point_size)
        return NOT_HALVED;
    fft_plan plan;
    if (p->desc->inverse || (wpl_fft_plan(job, half, &plan) && plan.count == 1 &&
                             plan.passes[0].line.method == FFT_DIRECT))
        return UNTANGLED_WITHIN;
    return takes_one_pass(job, (fft_axis){p->length, 1, half.blocks}) ? NOT_HALVED
                                                                      : UNTANGLED_AFTER;
}

static void transform_rows(fft_job *job, const fft_problem *p, uint32_t arrays, fft_side from,
                           fft_side to) {
    fft_axis axis = {p->length, 1, p->rows * arrays};
    const fft_axis half = {p->length / 2, 1, axis.blocks};
    fft_side *signal = p->desc->inverse ? &to : &from, *spectrum = p->desc->inverse ? &from : &to;
    const halving halved = choose_halving(job, p, half, signal);
    if (halved != NOT_HALVED) {
        axis = half;
        signal->pitch = p->signal_pitch / 2;
        signal->length = spectrum->length = half.length;
        if (halved == UNTANGLED_WITHIN) spectrum->form = FFT_TANGLED;
        if (!p->desc->inverse) to.scale /= 2;
    } else if (p->desc->real) {
        signal->pitch = p->signal_pitch;
        signal->form = FFT_REAL;
        spectrum->form = FFT_HALF;
        if (!p->desc->inverse) to.length = p->width;
    }
    wpl_fft_axis(job, axis, &from, &to);
    if (halved == UNTANGLED_AFTER) wpl_fft_untangle(job, half, &to);
}

/* Transforms all axes but the last, and returns where the result is: `to`, if there was any.
 * A folded axis is left with `fold` interleaved transforms, each shorter by as much. */
static fft_side transform_columns(fft_job *job, const fft_problem *p, uint32_t arrays,
                                  const fft_side *from, const fft_side *to, uint32_t fold) {
    fft_axis axis = {1, p->width, p->rows * arrays};
    const fft_side *result = from;
    for (uint32_t index = p->rank - 1; index-- > 0;) {
        axis.columns *= axis.length;
        axis.length = (uint32_t)p->desc->shape[index];
        axis.blocks /= axis.length;
        axis.length /= fold;
        axis.columns *= fold;
        fold = 1;
        if (axis.length == 1) continue;
        fft_side source = *result, target = *to;
        source.length = target.length = axis.length;
        source.pitch = target.pitch = axis.length * axis.columns;
        wpl_fft_axis(job, axis, &source, &target);
        result = to;
    }
    return *result;
}

/* The share of the columns' work that the rows' pass must take on to save them a pass, or 1. */
static uint32_t choose_fold(const fft_job *job, const fft_problem *p, uint32_t arrays) {
    if (p->rank == 1 || p->desc->real) return 1;
    const uint32_t height = (uint32_t)p->desc->shape[p->rank - 2], rows = p->rows * arrays;
    for (uint32_t fold = 1; fold <= wpl_knob_value(job->device, KNOB_fft_fold); fold++) {
        const fft_axis columns = {height / fold, p->width * fold, rows / height};
        if (height % fold == 0 && takes_one_pass(job, columns))
            return fold > 1 && takes_one_pass(job, (fft_axis){p->length, 1, rows}) ? fold : 1;
    }
    return 1;
}

static fft_side scratch_spectrum(fft_job *job, const fft_problem *p, uint32_t arrays) {
    const fft_axis rows = {p->width, 1, p->rows * arrays};
    return side_of(p, wpl_fft_scratch(job, FFT_SPECTRUM, rows).buffer, 0);
}

static void transform_chunk(fft_job *job, const fft_problem *p, uint64_t first, uint32_t arrays) {
    fft_side input = side_of(p, p->input, first * p->input_size);
    fft_side output = side_of(p, p->output, first * p->output_size);
    const bool in_place = p->input == p->output;
    if (p->desc->real && p->desc->inverse) {
        /* Rows come last, and until then only scratch memory has room, if the input is to stay. */
        const fft_side middle = in_place || p->rows == 1 ? input : scratch_spectrum(job, p, arrays);
        output.scale = p->scale;
        transform_rows(job, p, arrays, transform_columns(job, p, arrays, &input, &middle, 1),
                       output);
        return;
    }
    input.fold = choose_fold(job, p, arrays);
    input.rows = input.fold > 1 ? (uint32_t)p->desc->shape[p->rank - 2] : 0;
    fft_side middle = in_place && input.fold > 1 ? scratch_spectrum(job, p, arrays) : output;
    middle.scale = p->scale;
    transform_rows(job, p, arrays, input, middle);
    transform_columns(job, p, arrays, &middle, &output, input.fold);
}

/* Leaves room in a binding for scratch memory, which padding makes larger than the arrays. */
static uint64_t chunk_size(const fft_job *job, const fft_problem *p) {
    const uint64_t range = wpl_device_get_info(job->device)->limits.storage_range;
    const uint64_t wanted = wpl_knob_value(job->device, KNOB_fft_chunk) * WPL_MIB;
    const uint64_t size = WPL_MAX(WPL_MAX(p->input_size, p->output_size), 1);
    fft_plan plan;
    const bool pads = p->batch > 1 && !wpl_fft_plan(job, (fft_axis){p->length, 1, p->rows}, &plan);
    return WPL_MAX(WPL_MIN(wanted / (pads ? MAX_GROWTH : 1), range / MAX_GROWTH) / size, 1);
}

static wpl_result run(wpl_stream *stream, const wpl_fft_desc *desc) {
    if (!desc) return wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");
    fft_job job = {stream, wpl_stream_device(stream), desc->type,
                   .point_size = 2 * wpl_type_size(desc->type)};
    fft_problem problem = {.desc = desc};
    WPL_TRY(check(&job, &problem));
    const uint64_t chunk = chunk_size(&job, &problem);
    for (uint64_t first = 0; first < problem.batch; first += chunk)
        transform_chunk(&job, &problem, first, (uint32_t)WPL_MIN(chunk, problem.batch - first));
    return WPL_OK;
}

wpl_result wpl_fft(wpl_stream *stream, const wpl_fft_desc *desc) {
    if (wpl_op_begin(stream, "fft") == WPL_OK) run(stream, desc);
    return wpl_op_end(stream);
}
