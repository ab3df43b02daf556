/* A walk over arrays in pieces, each of which fits one binding and one row of workgroups. It gives
 * kernels the arguments that shaders/ops/primitives/piece.glsl declares.
 *
 *     wpl_walk walk = {.stream = stream, .count = count, .count_from = count_from, ...};
 *     for (wpl_walk_begin(&walk); wpl_walk_next(&walk);) {
 *         wpl_walk_array(&walk, 0, "elements", input, 4);
 *         wpl_walk_launch(&walk, kernel, groups);
 *     }
 *
 * Failures are left on the stream, and end the walk. */
#ifndef WPL_OPS_WALK_H
#define WPL_OPS_WALK_H

#include <warpline/ops.h>

enum { WPL_OUTPUT_SLOT = WPL_MAX_EXPRESSION_ARRAYS, WPL_EXTRA_SLOT, WPL_SLOT_COUNT };
enum { WPL_QUAD = 4 }; /* elements that an invocation moves together */

typedef struct wpl_piece {
    uint32_t first, capacity, counted, aligned;
    uint32_t leads[WPL_SLOT_COUNT];
} wpl_piece;

typedef struct wpl_walk {
    wpl_stream *stream;
    uint64_t count;
    wpl_buffer *count_from;
    wpl_buffer *byte_array; /* the one array of single bytes, if there is one */
    uint32_t widest;        /* the most bytes that an element takes in any one binding */
    uint32_t tile;          /* elements for each workgroup */
    uint32_t block;         /* pieces are a multiple of this many tiles; default: 1 */

    uint64_t piece_length;
    wpl_piece piece;
    wpl_buffer *notes;
    wpl_arg args[32];
    size_t arg_count;
} wpl_walk;

void wpl_walk_begin(wpl_walk *walk);
bool wpl_walk_next(wpl_walk *walk);

/* Binds the piece's part of an array. */
void wpl_walk_array(wpl_walk *walk, uint32_t slot, const char *name, wpl_buffer *buffer,
                    uint32_t element_size);

/* Binds `count` elements from `first` on, whatever the piece, for access one at a time. */
void wpl_walk_range(wpl_walk *walk, uint32_t slot, const char *name, wpl_buffer *buffer,
                    uint32_t element_size, uint64_t first, uint64_t count);

void wpl_walk_argument(wpl_walk *walk, wpl_arg argument);
uint32_t wpl_walk_tiles(const wpl_walk *walk);
void wpl_walk_launch(wpl_walk *walk, wpl_kernel *kernel, uint64_t groups);

/* Opens the operation `label`, and calls `record(stream, desc)` if all is well. */
#define WPL_BEGIN_OPERATION(stream, label, record, desc)                                           \
    do {                                                                                           \
        if (wpl_op_begin(stream, label) != WPL_OK) break;                                          \
        if (desc)                                                                                  \
            record(stream, desc);                                                                  \
        else                                                                                       \
            wpl_stream_fail(stream, WPL_ERROR_ARGUMENT, "the description is NULL");                \
    } while (0)

/* Whether a kernel can move the array's quads as vectors. */
bool wpl_is_aligned(const wpl_buffer *buffer, uint32_t element_size);

/* Checks a descriptor's `count` and `count_from`. */
wpl_result wpl_check_count(wpl_stream *stream, uint64_t count, const wpl_buffer *count_from);

/* Checks for f32, u32, i32, f64, u64 or i64. */
wpl_result wpl_check_element_type(wpl_stream *stream, const char *name, wpl_type type);

/* Fails unless the first `output_size` bytes of `output` are clear of those of `input`. With
 * `in_place`, they may also be the very same bytes. */
wpl_result wpl_check_apart(wpl_stream *stream, const wpl_buffer *output, uint64_t output_size,
                           const char *name, const wpl_buffer *input, uint64_t input_size,
                           bool in_place);

/* Scratch memory with a copy of the first u32 of `count_from`, or NULL if that is NULL. */
wpl_buffer *wpl_note_count(wpl_stream *stream, wpl_buffer *count_from);

/* The uniform block `Notes`, from such a copy or NULL. */
wpl_arg wpl_notes_argument(wpl_buffer *notes);

#endif
