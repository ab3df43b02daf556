#include "look_back.h"

enum { WORD = 4, LINE_SIZE = 128 };
enum { MOST_TO_RECOUNT = 1 << 18 }; /* whatever the tuning: its work grows as the square */
enum { MOST_QUADS = 8 };            /* an invocation keeps a bit for each element in one word */

/* Larger states leave room in shared memory for fewer invocations. */
static uint32_t choose_threads(wpl_device *device, const wpl_look_back *look_back) {
    enum { FEWEST_THREADS = 128 };
    const uint32_t threads = wpl_knob_value(device, look_back->threads);
    return look_back->large_state ? WPL_MAX(threads / 4, WPL_MIN(threads, FEWEST_THREADS))
                                  : threads;
}

/* A small input takes small tiles, to spread over the device, unless one tile holds it all:
 * that needs no board cleared. */
static uint32_t choose_quads(wpl_device *device, const wpl_look_back *look_back, uint32_t threads,
                             uint64_t count) {
    const uint32_t most = wpl_knob_value(device, look_back->quads) * WORD / look_back->element_size;
    const uint32_t least = wpl_knob_value(device, KNOB_look_back_least_quads);
    const uint64_t needed = wpl_divide_up(count, (uint64_t)threads * WPL_QUAD);
    uint32_t quads = WPL_MAX(WPL_MIN(most, MOST_QUADS), 1);
    const uint64_t tiles = needed <= quads ? 1 : wpl_knob_value(device, KNOB_look_back_tiles);
    while (quads / 2 >= WPL_MAX(least, 1) && quads / 2 * tiles >= needed) quads /= 2;
    return quads;
}

bool wpl_suits_recount(wpl_stream *stream, uint64_t count, uint32_t element_size) {
    const uint32_t limit = wpl_knob_value(wpl_stream_device(stream), KNOB_recount_limit);
    return element_size == WORD && count <= WPL_MIN(limit, MOST_TO_RECOUNT);
}

/* The input is one block, and so one piece. */
static void begin_recount(wpl_look_back *look_back, wpl_walk *walk) {
    const uint32_t threads = wpl_knob_value(wpl_stream_device(walk->stream), KNOB_recount_threads);
    walk->tile = threads * WPL_QUAD;
    walk->block = (uint32_t)wpl_divide_up(walk->count, walk->tile);
    look_back->kernel = wpl_recipe_kernel(
        walk->stream, look_back->recipe,
        WPL_ARGS(wpl_u32("#0", threads), look_back->constants[0], look_back->constants[1]));
}

static void begin_look_back(wpl_look_back *look_back, wpl_walk *walk) {
    wpl_device *device = wpl_stream_device(walk->stream);
    const uint32_t threads = choose_threads(device, look_back);
    const uint32_t quads = choose_quads(device, look_back, threads, walk->count);
    const uint32_t window = wpl_knob_value(device, KNOB_look_back_window);
    walk->tile = threads * quads * WPL_QUAD;
    walk->block = WPL_MAX(WPL_MIN(window, threads), 1);
    look_back->kernel = wpl_recipe_kernel(
        walk->stream, look_back->recipe,
        WPL_ARGS(wpl_u32("#0", threads), wpl_u32("QUADS", quads), wpl_u32("WINDOW", walk->block),
                 wpl_u32("ORDER", wpl_knob_value(device, KNOB_look_back_order)),
                 look_back->constants[0], look_back->constants[1], look_back->constants[2]));

    const uint64_t tiles = wpl_divide_up(walk->count, walk->tile);
    look_back->board = wpl_scratch(walk->stream, (1 + tiles) * LINE_SIZE);
    if (tiles > 1) wpl_fill(walk->stream, look_back->board, 0, WPL_WHOLE, 0);
}

void wpl_look_back_begin(wpl_look_back *look_back, wpl_walk *walk) {
    (look_back->recounts ? begin_recount : begin_look_back)(look_back, walk);
    wpl_walk_begin(walk);
}

void wpl_look_back_launch(const wpl_look_back *look_back, wpl_walk *walk) {
    wpl_device *device = wpl_stream_device(walk->stream);
    wpl_walk_argument(walk,
                      wpl_u32("given.patience", wpl_knob_value(device, KNOB_look_back_patience)));
    if (look_back->board) wpl_walk_argument(walk, wpl_buf("Board", look_back->board));
    wpl_walk_launch(walk, look_back->kernel, wpl_walk_tiles(walk));
}
