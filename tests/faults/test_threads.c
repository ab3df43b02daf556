/* Eight threads on one device. CI runs this under ThreadSanitizer too. */
#include "support/kernels.h"
#include "support/vulkan_host.h"

#include <pthread.h>
#include <warpline/ops.h>

enum { THREADS = 8, ROUNDS = 25, WORDS = 64 };

typedef struct worker {
    wpl_buffer *shared, *own_part;
    host_commands commands;
    wpl_result result;
    bool right;
} worker;

static bool one_round(wpl_stream *own, const worker *self, uint32_t round) {
    uint32_t words[WORDS], sum = 0;
    for (size_t i = 0; i < WORDS; i++) words[i] = round;
    wpl_buffer *input = wpl_buffer_create(gpu, &(wpl_buffer_desc){sizeof words, .data = words});
    wpl_buffer *output = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = 4});
    wpl_stream *capture = wpl_graph_begin(gpu);
    launch_add(capture, input, 1);
    wpl_reduce(capture, &(wpl_reduce_desc){
                            .input = input, .output = output, .count = WORDS, .type = WPL_U32});
    wpl_graph *graph = wpl_graph_end(capture);
    wpl_replay(own, graph);
    launch_add(own, self->own_part, 1);
    wpl_buffer_destroy(input);
    wpl_graph_destroy(graph);
    wpl_read(own, output, 0, &sum, 4);
    wpl_buffer_destroy(output);
    if (round % 10 == 0) wpl_device_trim(gpu);
    return sum == WORDS * (round + 1);
}

static void *use_a_stream(void *context) {
    worker *self = context;
    wpl_stream *own = wpl_stream_create(gpu, NULL);
    self->right = true;
    for (uint32_t round = 0; round < ROUNDS; round++) self->right &= one_round(own, self, round);
    self->result = wpl_wait(own);
    wpl_stream_destroy(own);
    return NULL;
}

static void *record_for_the_host(void *context) {
    worker *self = context;
    for (int round = 0; round < ROUNDS; round++)
        launch_add(self->commands.recording, self->shared, 1);
    self->result = wpl_stream_error(self->commands.recording);
    return NULL;
}

static void run_workers(worker *workers, void *(*work)(void *)) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    for (size_t i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++) assert_int_equal(workers[i].result, WPL_OK);
}

TEST(streams_share_the_pool_the_kernels_and_one_new_buffer) {
    wpl_buffer *shared = device_array(NULL, THREADS * WORDS * 4);
    worker workers[THREADS];
    for (uint64_t i = 0; i < THREADS; i++)
        workers[i] = (worker){.own_part = slice_of(shared, i * WORDS * 4, WORDS * 4)};
    run_workers(workers, use_a_stream);
    for (size_t i = 0; i < THREADS; i++) assert_true(workers[i].right);
    assert_words(stream, shared, ROUNDS);
}

TEST(a_host_records_on_all_of_them) {
    wpl_buffer *shared = device_array(NULL, WORDS * 4);
    worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        workers[i] = (worker){shared, .commands = host_commands_begin(gpu)};
    run_workers(workers, record_for_the_host);
    for (size_t i = THREADS; i-- > 0;) {
        assert_ok(host_commands_end(&workers[i].commands));
        host_commands_run(&workers[i].commands);
        assert_ok(host_commands_retire(&workers[i].commands));
    }
    assert_words(stream, shared, THREADS * ROUNDS);
}

GPU_MAIN_WITH_QUEUES(GPU_TEST(streams_share_the_pool_the_kernels_and_one_new_buffer),
                     GPU_TEST(a_host_records_on_all_of_them))
