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
layout(constant_id = 7) const uint POINTS = 4;  // the most that a thread holds; at least 4
layout(constant_id = 8) const uint THREADS = 1; // for each line
layout(constant_id = 9) const uint LINES = 1;   // for each workgroup
layout(constant_id = 10) const uint PITCH = 1;  // between lines in shared memory
layout(constant_id = 11) const uint PARTS = 1;
layout(constant_id = 12) const bool INPUT_ACROSS = false;
layout(constant_id = 13) const bool OUTPUT_ACROSS = false;
layout(constant_id = 14) const bool FOLLOWS = false; // an earlier pass over the same signals
layout(constant_id = 15) const uint INPUT_FORM = COMPLEX;
layout(constant_id = 16) const uint OUTPUT_FORM = COMPLEX;
layout(constant_id = 17) const bool INPUT_FACTORS = false;  // pad with zeros, and divide by factors
layout(constant_id = 18) const bool OUTPUT_FACTORS = false; // cut short, and multiply by factors

const uint SIZE = RADIX_0 * RADIX_1 * RADIX_2 * RADIX_3;
const uint STAGES = RADIX_3 > 1 ? 4 : RADIX_2 > 1 ? 3 : RADIX_1 > 1 ? 2 : 1;
const uint SKIPPED = METHOD == RADER ? 1 : 0; // Rader's convolution leaves out point 0

// The parts of `table`, which engine/ops/fft/tables.c describes.
const uint TWIDDLES = 0, RETURN_TWIDDLES = SIZE, FILTER = 2 * SIZE, CHIRP_OR_ORDER = 3 * SIZE;
const uint LONG_ROOTS = METHOD == DIRECT ? SIZE : 4 * SIZE;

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
    uint root_shift;
};

complex points[POINTS];

#include "butterfly.glsl"
#include "roots.glsl"
#include "stages.glsl"

#include "access.glsl"

Stage forward(Stage stage) { return transform(stage, uvec3(RADIX_1, RADIX_2, RADIX_3), TWIDDLES); }

// Finishes a convolution, and adds `bias` to each result. With the radices in reverse order, the
// way back starts with the points where they are.
Stage filter_and_return(Stage stage, complex bias) {
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        points[slot] = conjugate(times(points[slot], table[FILTER + point_in(stage, slot)]));
    }
    if (METHOD == RADER && stage.lane == 0) points[0] += conjugate(bias);
    const uvec3 radices = STAGES == 4   ? uvec3(RADIX_2, RADIX_1, RADIX_0)
                          : STAGES == 3 ? uvec3(RADIX_1, RADIX_0, 1)
                                        : uvec3(RADIX_0, 1, 1);
    stage = transform(stage, radices, RETURN_TWIDDLES);
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        points[slot] = conjugate(points[slot]);
    }
    return stage;
}

// Into the order of the generator's powers, or back out of that of its inverse's.
void reorder(Stage stage, bool back) {
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        const uint n = CHIRP_OR_ORDER + point_in(stage, slot);
        sources[slot] = stage.line * PITCH + uint(back ? table[n].y : table[n].x);
    }
    permute(stage);
}

Stage rader(Stage stage) {
    // Point 0 is read by the thread that will hold the sum of the others.
    const Stage last = make_stage(1, SIZE, STAGES > 1 ? OUTPUT_ACROSS : INPUT_ACROSS);
    const complex first = read_point(input_line(last), 0);
    reorder(stage, false);
    stage = forward(stage);
    const complex sum = first + points[0];
    stage = filter_and_return(stage, first);
    reorder(stage, true);
    store_one(stage, 0, sum);
    return stage;
}

void apply_chirp(Stage stage) {
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        if (is_used(stage, slot))
            points[slot] = times(points[slot], table[CHIRP_OR_ORDER + point_in(stage, slot)]);
    }
}

Stage bluestein(Stage stage) {
    apply_chirp(stage);
    stage = filter_and_return(forward(stage), complex(0));
    apply_chirp(stage);
    return stage;
}

void untangle_spectrum(Stage stage) {
    complex own[POINTS];

    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        const uint n = point_in(stage, slot);
        own[slot] = points[slot];
        sources[slot] = stage.line * PITCH + (n == 0 ? 0 : SIZE - n);
    }
    permute(stage);
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        points[slot] = untangle(own[slot], points[slot], point_in(stage, slot));
    }
    store_one(stage, SIZE, complex(2 * (own[0].x - own[0].y), 0));
}

void main() {
    if (wpl_group_index() * LINES >= line_count) return;
    Stage stage = make_stage(RADIX_0, 1, INPUT_ACROSS);
    load(stage);
    if (METHOD == DIRECT) stage = forward(stage);
    if (METHOD == RADER) stage = rader(stage);
    if (METHOD == BLUESTEIN) stage = bluestein(stage);
    if (OUTPUT_FORM == TANGLED) untangle_spectrum(stage);
    store(stage);
}
