/* Random chains of launches, copies, fills, writes and reads over overlapping ranges, on several
 * streams and in graphs, against a model on the CPU. */
#include "support/kernels.h"

enum { BUFFERS = 3, WORDS = 700, STREAMS = 3, STEPS = 250, SEEDS = 6 };

typedef struct world {
    uint64_t seed, draws;
    wpl_buffer *buffers[BUFFERS];
    uint32_t model[BUFFERS][WORDS];
} world;

typedef struct range {
    wpl_buffer *buffer;
    uint32_t *words;
} range;

static uint32_t below(world *state, uint32_t bound) {
    return random_u32(state->seed, state->draws++) % bound;
}

static range pick_range(world *state, uint32_t count) {
    const uint32_t index = below(state, BUFFERS), first = below(state, WORDS - count + 1);
    return (range){slice_of(state->buffers[index], 4 * first, 4 * count),
                   state->model[index] + first};
}

static void change_something(world *state, wpl_stream *recorder) {
    const uint32_t count = 1 + below(state, 200), value = below(state, 1000),
                   kind = below(state, 5);
    const range to = pick_range(state, count), from = pick_range(state, count);
    if (kind == 0 || wpl_buffers_overlap(to.buffer, WPL_WHOLE, from.buffer, WPL_WHOLE)) {
        for (uint32_t i = 0; i < count; i++) to.words[i] = value;
        assert_ok(wpl_fill(recorder, to.buffer, 0, WPL_WHOLE, value));
    } else if (kind == 1) {
        for (uint32_t i = 0; i < count; i++) to.words[i] = value + i;
        assert_ok(wpl_write(recorder, to.buffer, 0, to.words, 4 * count));
    } else if (kind == 2) {
        memcpy(to.words, from.words, 4 * count);
        assert_ok(wpl_copy(recorder, to.buffer, 0, from.buffer, 0, WPL_WHOLE));
    } else {
        for (uint32_t i = 0; i < count; i++) to.words[i] = to.words[i] * 3 + from.words[i] + value;
        assert_ok(launch_mix(recorder, to.buffer, from.buffer, value));
    }
}

static void take_a_step(world *state, wpl_stream *recorder) {
    const uint32_t kind = below(state, 20), count = 1 + below(state, 20);
    if (kind == 0) {
        const range seen = pick_range(state, count);
        uint32_t got[20];
        assert_ok(wpl_read(recorder, seen.buffer, 0, got, 4 * count));
        assert_memory_equal(got, seen.words, 4 * count);
    } else if (kind == 1) {
        assert_ok(wpl_flush(recorder));
    } else if (kind == 2) {
        wpl_stream *capture = wpl_graph_begin(gpu);
        for (uint32_t i = 0; i < count; i++) change_something(state, capture);
        wpl_graph *graph = wpl_graph_end(capture);
        assert_ok(wpl_replay(recorder, graph));
        wpl_graph_destroy(graph);
    } else {
        change_something(state, recorder);
    }
}

TEST(random_chains_match_the_model) {
    wpl_stream *streams[STREAMS] = {stream, wpl_stream_create(gpu, NULL),
                                    wpl_stream_create(gpu, NULL)};
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        world state = {.seed = seed};
        for (size_t i = 0; i < BUFFERS; i++) state.buffers[i] = device_array(NULL, 4 * WORDS);
        for (int step = 0; step < STEPS; step++)
            take_a_step(&state, streams[below(&state, 1 + seed % STREAMS)]);
        for (size_t i = 0; i < BUFFERS; i++)
            assert_memory_equal(download(state.buffers[i]), state.model[i], 4 * WORDS);
    }
    wpl_stream_destroy(streams[1]);
    wpl_stream_destroy(streams[2]);
}

GPU_MAIN_WITH_QUEUES(GPU_TEST(random_chains_match_the_model))
