// What the kernels of a matrix product share: the operands, and how a result is stored.
//
// A and B are alike to them. Each has lines (A's rows, B's columns) of k values, and either a
// line or the values at one k lie side by side. Workgroups count tiles of C in x, parts of the
// sum over k in y, and batches in z.
#include "blas_real.glsl"

#if defined(HALF_INPUT) || defined(HALF_OUTPUT)
#extension GL_EXT_shader_16bit_storage : require
#endif

#ifdef HALF_INPUT
#define input_value float16_t
#define input_pack f16vec4
#else
#define input_value real
#define input_pack pack
#endif

#ifdef HALF_OUTPUT
#define output_value float16_t
#define output_pack f16vec4
#else
#define output_value real
#define output_pack pack
#endif

layout(local_size_x_id = 0) in;
const uint THREADS = gl_WorkGroupSize.x;

layout(constant_id = 1) const bool A_ALONG_K = true;
layout(constant_id = 2) const bool B_ALONG_K = false;
// Every stored row is made of whole, aligned packs.
layout(constant_id = 3) const bool A_PACKED = false;
layout(constant_id = 4) const bool B_PACKED = false;
layout(constant_id = 5) const bool C_PACKED = false;

layout(binding = 0) readonly buffer AValues { input_value a[]; };
layout(binding = 0) readonly buffer APacks { input_pack a_packs[]; };
layout(binding = 1) readonly buffer BValues { input_value b[]; };
layout(binding = 1) readonly buffer BPacks { input_pack b_packs[]; };
layout(binding = 2) buffer CValues { output_value c[]; };
layout(binding = 2) buffer CPacks { output_pack c_packs[]; };

struct Matrix {
    uint first, row_stride, batch_stride;
};

// What becomes of the values that C holds.
const uint SCALE_BY_BETA = 0, OVERWRITE = 1, ADD_TO = 2;

layout(push_constant) uniform Push {
    Matrix matrices[3];
    uint m, n, k;
    uint part_depth; // how much of k one workgroup sums; parts are m rows apart in C
    uint update;
    real alpha, beta;
};

const uint A = 0, B = 1, C = 2;

bool along_k(uint side) { return side == A ? A_ALONG_K : B_ALONG_K; }
bool is_packed(uint side) { return side == A ? A_PACKED : B_PACKED; }
uint line_count(uint side) { return side == A ? m : n; }
uint line_stride(uint side) { return along_k(side) ? matrices[side].row_stride : 1; }
uint k_stride(uint side) { return along_k(side) ? 1 : matrices[side].row_stride; }

uint batch_start(uint side) {
    return matrices[side].first + gl_WorkGroupID.z * matrices[side].batch_stride;
}

real load_value(uint side, uint index) { return side == A ? real(a[index]) : real(b[index]); }

pack load_pack(uint side, uint index) {
    return side == A ? pack(a_packs[index]) : pack(b_packs[index]);
}

uint part_start() { return gl_WorkGroupID.y * part_depth; }

// With alpha = 0 the part is empty, so that A and B stay unread.
uint part_length() { return alpha == 0 ? 0 : min(part_depth, k - part_start()); }

// Which tile of C the workgroup takes. The order runs through bands of a few rows, so that the
// groups at work together cover a near square and find each other's operands in the cache.
uvec2 tile_of_group(uvec2 tile_size) {
    const uint BAND = 16;
    const uvec2 tiles = (uvec2(m, n) + tile_size - 1) / tile_size;
    if (tiles.x == 1) return uvec2(0, gl_WorkGroupID.x);
    const uint top = gl_WorkGroupID.x / (BAND * tiles.y) * BAND;
    const uint within = gl_WorkGroupID.x - top * tiles.y, height = min(BAND, tiles.x - top);
    return uvec2(top + within % height, within / height);
}

// Workgroups that run together read the same slabs at the same time, so all would wait while the
// first fetches one from memory. Instead each takes every LEAD-th slab, its own share, a round
// early: that brings it into the cache for the rest of its row and column of tiles.
const uint LEAD = 8;
uint led_slab;

void choose_led_slab(uvec2 tile) { led_slab = (tile.x + tile.y) % LEAD; }

uint slab_at(uint turn, uint slabs) {
    return turn % LEAD == led_slab && turn < slabs ? (turn + LEAD < slabs ? turn + LEAD : led_slab)
                                                   : turn;
}

real old_factor() { return update == SCALE_BY_BETA ? beta : real(update == ADD_TO); }

uint c_index(uint row, uint column) {
    return batch_start(C) + (gl_WorkGroupID.y * m + row) * matrices[C].row_stride + column;
}

// C's values from a place on, with zeros past its edges.
pack read_pack(uint row, uint column) {
    const uint index = c_index(row, column);
    pack values = pack(0);
    if (C_PACKED) {
        if (row < m && column < n) values = pack(c_packs[index / PACK]);
    } else {
        [[unroll]] for (uint i = 0; i < PACK; i++) {
            if (row < m && column + i < n) values[i] = real(c[index + i]);
        }
    }
    return values;
}

void write_pack(uint row, uint column, pack values) {
    const uint index = c_index(row, column);
    if (C_PACKED) {
        if (row < m && column < n) c_packs[index / PACK] = output_pack(values);
    } else {
        [[unroll]] for (uint i = 0; i < PACK; i++) {
            if (row < m && column + i < n) c[index + i] = output_value(values[i]);
        }
    }
}

void store_pack(uint row, uint column, pack values) {
    if (old_factor() != 0) values += old_factor() * read_pack(row, column);
    write_pack(row, column, values);
}

void store_value(uint row, uint column, real value) {
    if (row >= m || column >= n) return;
    const uint index = c_index(row, column);
    if (old_factor() != 0) value += old_factor() * real(c[index]);
    c[index] = output_value(value);
}
