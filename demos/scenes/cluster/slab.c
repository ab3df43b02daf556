/* A slab can take `depth` steps alone, if it gives up that many rows at each side. So its middle is
 * computed while the rows at its sides go to its neighbours, and its two rims once theirs arrive.
 */
#include "slab.h"

typedef struct slab {
    wpl_stream *stream;
    const wpl_stencil_desc *desc;
    uint64_t row_size;
    uint32_t depth;
} slab;

/* Gives the rows after `depth` steps, in scratch memory. */
static wpl_buffer *advance(const slab *s, row_span part) {
    wpl_stencil_desc desc = *s->desc;
    desc.input =
        wpl_buffer_slice(s->desc->input, part.first * s->row_size, part.count * s->row_size);
    desc.output = wpl_scratch(s->stream, part.count * s->row_size);
    desc.height = part.count;
    desc.steps = s->depth;
    wpl_stencil(s->stream, &desc);
    wpl_buffer_destroy(desc.input);
    return desc.output;
}

static void take_steps(const slab *s, row_span own, wpl_buffer *post) {
    wpl_buffer *grid = s->desc->input;
    const uint64_t rim = s->depth * s->row_size;
    const bool has_neighbour[] = {ranks.own > 0, ranks.own + 1 < ranks.count};
    const uint32_t rims[] = {own.first, own.first + own.count - s->depth};
    for (uint64_t side = 0; side < 2; side++)
        wpl_copy(s->stream, post, side * rim, grid, rims[side] * s->row_size, rim);
    const wpl_event posted = wpl_mark(s->stream);
    wpl_buffer *middle = advance(s, own), *strips[2] = {NULL, NULL};
    if (wpl_flush(s->stream) != WPL_OK || wpl_event_wait(posted) != WPL_OK) return;

    uint8_t *bytes = wpl_buffer_map(post);
    ranks_swap((const void *[]){bytes, bytes + rim}, (void *[]){bytes + 2 * rim, bytes + 3 * rim},
               rim);
    for (uint32_t side = 0; side < 2; side++) {
        if (!has_neighbour[side]) continue;
        const uint32_t beyond = side ? rims[side] + s->depth : rims[side] - s->depth;
        wpl_copy(s->stream, grid, beyond * s->row_size, post, (2 + side) * rim, rim);
        strips[side] = advance(s, (row_span){rims[side] - s->depth, 3 * s->depth});
    }
    wpl_copy(s->stream, grid, own.first * s->row_size, middle, 0, WPL_WHOLE);
    for (size_t side = 0; side < 2; side++)
        if (has_neighbour[side])
            wpl_copy(s->stream, grid, rims[side] * s->row_size, strips[side], rim, rim);
}

void slab_stencil(wpl_stream *stream, const wpl_stencil_desc *desc) {
    if (ranks.count == 1) {
        wpl_stencil(stream, desc);
        return;
    }
    const uint32_t deepest = WPL_MIN(desc->height / ranks.count / 2, desc->steps);
    if (deepest == 0) {
        wpl_stream_fail(stream, WPL_ERROR_LIMIT, "%u rows are too few for %u ranks; raise --size",
                        desc->height, ranks.count);
        return;
    }
    slab s = {stream, desc, sizeof(float) * desc->width, 0};
    for (uint32_t left = desc->steps; left > 0; left -= s.depth) {
        s.depth = WPL_MIN(left, deepest);
        wpl_buffer *post = wpl_buffer_create(
            wpl_stream_device(stream),
            &(wpl_buffer_desc){4 * s.row_size * s.depth, .uninitialized = true, .mapped = true});
        wpl_op_begin(stream, "slab");
        take_steps(&s, rows_of_rank(desc->height, ranks.own), post);
        wpl_op_end(stream);
        wpl_buffer_destroy(post);
    }
}
