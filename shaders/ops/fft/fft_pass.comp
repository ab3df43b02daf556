#version 450
// One pass of an FFT: each workgroup transforms a few lines, which stay in registers and meet in
// shared memory between stages. Stages and passes both follow Stockham's self-sorting order
// (Govindaraju et al., "High performance discrete Fourier transforms on graphics processors",
// 2008). A line with a large prime factor becomes a cyclic convolution of a convenient size, by
// Rader's method ("Discrete Fourier transforms when the number of data samples is prime", 1968) or
// by Bluestein's ("A linear filtering approach to the computation of discrete Fourier transform",
// 1970).
//
// The transform is always forward: an inverse conjugates as it reads and as it writes.
// variant: f32 -DF64=0
// variant: f64 -DF64=1
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require

#include "complex.glsl"
#include "warpline/grid.glsl"

// As fft_method and fft_form in engine/ops/fft/fft.h.
const uint DIRECT = 0, RADER = 1, BLUESTEIN = 2;
const uint COMPLEX = 0, REAL = 1, HALF = 2, TANGLED = 3;

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LENGTH = 1; // of a line
layout(constant_id = 2) const uint METHOD = DIRECT;
layout(constant_id = 3) const uint RADIX_0 = 1; // of each stage; 1 for those that are not needed
layout(constant_id = 4) const uint RADIX_1 = 1;
layout(constant_id = 5) const uint RADIX_2 = 1;
layout(constant_id = 6) const uint RADIX_3 = 1;
layout(constant_id = 7) const uint POINTS = 1;  // the most that a thread holds
layout(constant_id = 8) const uint THREADS = 1; // for each line
layout(constant_id = 9) const uint LINES = 1;   // for each workgroup
layout(constant_id = 10) const uint PITCH = 1;  // between lines in shared memory
layout(constant_id = 11) const uint PARTS = 1;
layout(constant_id = 12) const bool STRIDED = false; // signals lie interleaved
layout(constant_id = 13) const bool FIRST = true;    // of the passes over these signals
layout(constant_id = 14) const bool LAST = true;
layout(constant_id = 15) const uint INPUT_FORM = COMPLEX;
layout(constant_id = 16) const uint OUTPUT_FORM = COMPLEX;
layout(constant_id = 17) const bool INPUT_FACTORS = false;  // pad with zeros, and divide by factors
layout(constant_id = 18) const bool OUTPUT_FACTORS = false; // cut short, and multiply by factors
layout(constant_id = 19) const uint FOLD = 1;
layout(constant_id = 20) const bool WALKS = false; // through many lines; for plain input only

const bool INPUT_ACROSS = STRIDED || !FIRST || !LAST, OUTPUT_ACROSS = STRIDED || !FIRST;
const uint SIZE = RADIX_0 * RADIX_1 * RADIX_2 * RADIX_3;
const uint STAGES = RADIX_3 > 1 ? 4 : RADIX_2 > 1 ? 3 : RADIX_1 > 1 ? 2 : 1;
const uint SKIPPED = METHOD == RADER ? 1 : 0; // Rader's convolution leaves out point 0

// The parts of `table`, which engine/ops/fft/tables.c describes.
const uint TWIDDLES = 0, RETURN_TWIDDLES = SIZE, FILTER = 2 * SIZE, CHIRP_OR_ORDER = 3 * SIZE;

layout(binding = 0) readonly buffer ComplexInput { complex complex_input[]; };
layout(binding = 0) readonly buffer RealInput { real real_input[]; };
layout(binding = 1) writeonly buffer ComplexOutput { complex complex_output[]; };
layout(binding = 1) writeonly buffer RealOutput { real real_output[]; };
layout(binding = 2) restrict readonly buffer Table { complex table[]; };
layout(binding = 4) restrict readonly buffer Factors { complex factors[]; };

layout(push_constant) uniform Pass {
    real scales[3]; // of the output's two parts, and of the input's imaginary part
    uint line_count, lines_per_signal;
    uint columns; // signals that lie interleaved, in a block
    uint done;    // the length of the transforms that earlier passes have made
    uint input_offset, input_pitch, input_length, input_factors;
    uint output_offset, output_pitch, output_length, output_factors;
    uint folded_rows;
    uvec2 pass_roots, tangle_roots;
};

#include "slots.glsl"

#include "butterfly.glsl"
#include "roots.glsl"
#include "stages.glsl"

#include "access.glsl"

void filter_point(Stage stage, uint slot) {
    set_point(slot, conjugate(times(point(slot), table[FILTER + point_in(stage, slot)])));
}

// Finishes a convolution, adds `bias` to each result and leaves them conjugated. With the radices
// in reverse order, the way back starts with the points where they are.
Stage filter_and_return(Stage stage, complex bias) {
    EACH_SLOT(stage.slots, filter_point(stage, slot));
    if (METHOD == RADER) set_point(0, point(0) + (stage.lane == 0 ? conjugate(bias) : complex(0)));
    const uvec3 radices = STAGES == 4   ? uvec3(RADIX_2, RADIX_1, RADIX_0)
                          : STAGES == 3 ? uvec3(RADIX_1, RADIX_0, 1)
                                        : uvec3(RADIX_0, 1, 1);
    return transform(stage, radices, RETURN_TWIDDLES);
}

// What turns a line into a convolution, and `back` again: Bluestein's chirp, or Rader's order by
// the powers of a generator.
void convert_point(Stage stage, bool back, uint slot) {
    const uint n = CHIRP_OR_ORDER + point_in(stage, slot);
    if (back) set_point(slot, conjugate(point(slot)));
    if (METHOD == RADER) sources[slot] = stage.line * PITCH + uint(back ? table[n].y : table[n].x);
    if (METHOD == BLUESTEIN && is_used(stage, slot)) set_point(slot, times(point(slot), table[n]));
}

void convert(Stage stage, bool back) {
    EACH_SLOT(stage.slots, convert_point(stage, back, slot));
    if (METHOD == RADER) permute(stage);
}

// Rader's point 0 is read by the thread that will hold the sum of the others.
complex skipped_point() {
    const Stage last = make_stage(1, SIZE, STAGES > 1 ? OUTPUT_ACROSS : INPUT_ACROSS);
    return METHOD == RADER ? read_point(input_line(line_number(last)), 0) : complex(0);
}

void seek_opposite(Stage stage, uint slot) {
    const uint n = point_in(stage, slot);
    set_spare(slot, point(slot));
    sources[slot] = stage.line * PITCH + (n == 0 ? 0 : SIZE - n);
}

void untangle_point(Stage stage, uint slot) {
    set_point(slot, untangle(spare(slot), point(slot), point_in(stage, slot)));
}

void untangle_spectrum(Stage stage) {
    EACH_SLOT(stage.slots, seek_opposite(stage, slot));
    permute(stage);
    EACH_SLOT(stage.slots, untangle_point(stage, slot));
    store_one(stage, SIZE, complex(2 * (spare(0).x - spare(0).y), 0));
}

void finish_lines(Stage stage) {
    shared_in_use = WALKS;
    const complex skipped = skipped_point();
    if (METHOD != DIRECT) convert(stage, false);
    stage = transform(stage, uvec3(RADIX_1, RADIX_2, RADIX_3), TWIDDLES);
    if (METHOD != DIRECT) {
        const complex sum = skipped + point(0);
        stage = filter_and_return(stage, skipped);
        convert(stage, true);
        if (METHOD == RADER) store_one(stage, 0, sum);
    }
    if (OUTPUT_FORM == TANGLED) untangle_spectrum(stage);
    const Line target = output_line(stage);
    if (line_number(stage) < line_count) {
        EACH_SLOT(stage.slots, store(target, stage, slot));
    }
}

// A workgroup so large that it has a multiprocessor to itself must hide memory's latency itself:
// it WALKS through many lines, and asks for the next ones before it transforms those that it has.
void load_lines_ahead(Stage stage, uint first) {
    const Line source = input_line(first + stage.line);
    if (first < line_count) {
        EACH_SLOT(stage.slots, load_ahead(source, stage, slot));
    }
}

void main() {
    first_line = wpl_group_index() * LINES;
    if (first_line >= line_count) return;
    const Stage stage = make_stage(RADIX_0, 1, INPUT_ACROSS);
    const uint stride = gl_NumWorkGroups.x * LINES;
    if (WALKS) load_lines_ahead(stage, first_line);
    do {
        const Line source = input_line(line_number(stage));
        EACH_SLOT(stage.slots, load(source, stage, slot));
        if (WALKS) load_lines_ahead(stage, first_line + stride);
        finish_lines(stage);
        first_line += stride;
    } while (WALKS && first_line < line_count);
}
