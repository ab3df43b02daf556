/* Once warm, a guest's frame costs its host no submit, wait, staging byte or allocation.
 * The program links the static library with the allocator wrapped, which counts the engine's heap
 * allocations and not the driver's or the layer's. */
#include "shim.h"
#include "support/kernels.h"
#include "support/vulkan_host.h"

#include <warpline/ops.h>

enum { WORDS = 20000, IN_FLIGHT = 3, WARM_UP_FRAMES = 2 * IN_FLIGHT, COUNTED_FRAMES = 30 };

static uint64_t allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    WPL_API void *__wrap_##name parameters;                                                        \
    void *__wrap_##name parameters {                                                               \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */

typedef struct scene {
    wpl_device *device;
    wpl_vk_buffer vertices; /* the host's */
    wpl_buffer *keys, *order, *count;
    wpl_kernel *add, *add_uniform;
    wpl_graph *graph;
    host_commands frames[IN_FLIGHT];
} scene;

static wpl_buffer *new_words(const scene *s, uint64_t count) {
    return wpl_buffer_create(s->device, &(wpl_buffer_desc){.size = count * 4});
}

static void launch_add_uniform(const scene *s, wpl_stream *recorder, wpl_buffer *words) {
    WPL_LAUNCH(recorder, s->add_uniform, wpl_threads(WORDS), wpl_buf("words", words),
               wpl_u32("increment", 1), wpl_u32("factor", 1));
}

/* Adds 1, 1 and `frame` to the vertices, and runs operations that need scratch memory. */
static void record_frame(const scene *s, wpl_stream *recorder, uint32_t frame) {
    const wpl_vk_use drawn = {VK_PIPELINE_STAGE_VERTEX_INPUT_BIT,
                              .access = VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT};
    wpl_buffer *vertices = wpl_vk_wrap_buffer(s->device, &s->vertices);
    wpl_vk_acquire_buffer(recorder, vertices, drawn);
    WPL_LAUNCH(recorder, s->add, wpl_threads(WORDS), wpl_buf("words", vertices), wpl_u32("add", 1));
    launch_add_uniform(s, recorder, vertices);

    wpl_copy(recorder, s->keys, 0, vertices, 0, WORDS * 4);
    wpl_graph_set(s->graph, wpl_u32("increment", frame));
    wpl_replay(recorder, s->graph);
    wpl_select(recorder, &(wpl_select_desc){.indices = true,
                                            .flags = s->keys,
                                            .count = WORDS,
                                            .output = s->order,
                                            .selected = s->count});
    wpl_sort(recorder, &(wpl_sort_desc){.keys = s->keys,
                                        .type = WPL_U32,
                                        .values = s->order,
                                        .count = WORDS,
                                        .count_from = s->count,
                                        .end_bit = 8});
    wpl_copy(recorder, vertices, 0, s->keys, 0, WORDS * 4);
    wpl_vk_release_buffer(recorder, vertices, drawn);
    wpl_vk_release_buffer(
        recorder, vertices,
        (wpl_vk_use){VK_PIPELINE_STAGE_HOST_BIT, .access = VK_ACCESS_HOST_READ_BIT});
    wpl_buffer_destroy(vertices);
}

static void run_frame(scene *s, uint32_t frame) {
    host_commands *commands = &s->frames[frame % IN_FLIGHT];
    if (frame >= IN_FLIGHT) assert_ok(host_commands_retire(commands));
    *commands = host_commands_begin(s->device);
    record_frame(s, commands->recording, frame);
    assert_ok(host_commands_end(commands));
    host_commands_run(commands);
}

static scene create_scene(wpl_device *device, VkBuffer vertices, VkBufferUsageFlags usage) {
    scene s = {device, {vertices, 0, WORDS * 4, usage, "vertices"}, .graph = NULL};
    s.keys = new_words(&s, WORDS);
    s.order = new_words(&s, WORDS);
    s.count = new_words(&s, 1);
    s.add = test_kernel(device, "add");
    s.add_uniform = test_kernel(device, "add_uniform");
    wpl_stream *capture = wpl_graph_begin(device);
    launch_add_uniform(&s, capture, s.keys);
    s.graph = wpl_graph_end(capture);
    assert_ok(created(s.graph));
    return s;
}

static void count_frames(wpl_device *device) {
    const wpl_vk_handles vk = wpl_vk_get_handles(device);
    const VkBufferUsageFlags usage =
        VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
        VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    const host_buffer vertices = host_buffer_create(&vk, WORDS * 4, usage);
    memset(vertices.bytes, 0, WORDS * 4);
    scene s = create_scene(device, vertices.handle, usage);

    uint32_t frame = 0;
    while (frame < WARM_UP_FRAMES) run_frame(&s, frame++);
    assert_true(allocations > 0 && shim.calls.vkAllocateMemory > 0); /* both counters work */
    const uint64_t staged_bytes = wpl_device_get_stats(device).staged_bytes;
    memset(&shim.calls, 0, sizeof shim.calls);
    allocations = 0;
    while (frame < WARM_UP_FRAMES + COUNTED_FRAMES) run_frame(&s, frame++);

    assert_int_equal(allocations, 0);
    assert_int_equal(wpl_device_get_stats(device).staged_bytes, staged_bytes);
    shim.calls.vkAllocateDescriptorSets = 0; /* these come from pools that the recordings keep */
    /* Every submit, wait, poll, allocation and creation that the shim knows. */
#define NEVER_CALLED(name, parameters, arguments)                                                  \
    if (shim.calls.name) fail_msg("%s was called", #name);
    SHIM_RESULT_CALLS(NEVER_CALLED)
    assert_true(shim.calls.vkCmdDispatch >= 2 * COUNTED_FRAMES);
    assert_int_equal(((uint32_t *)vertices.bytes)[WORDS - 1], 2 * frame + frame * (frame - 1) / 2);

    for (size_t i = 0; i < IN_FLIGHT; i++) assert_ok(host_commands_retire(&s.frames[i]));
    wpl_device_close(device);
    host_buffer_destroy(&vk, &vertices);
}

static void count_frames_on_a_hosts_device(bool with_wishes) {
    wpl_vk_host_desc desc = {.handles = wpl_vk_get_handles(gpu)};
    wpl_vk_wishes *wishes = with_wishes ? wpl_vk_wishes_create(&desc) : NULL;
    wpl_device *unwatched = NULL;
    desc.handles = host_device_create(wishes, &unwatched);
    wpl_device_close(unwatched);

    const VkDeviceCreateInfo created_with = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = wishes ? wishes->features : NULL,
        .enabledExtensionCount = wishes ? wishes->extension_count : 0,
        .ppEnabledExtensionNames = wishes ? wishes->extensions : NULL};
    desc.device_create_info = &created_with;
    desc.handles.get_instance_proc_addr = shim_get_instance_proc_addr;
    shim_reset();
    wpl_device *device = wpl_vk_adopt(&desc);
    assert_ok(created(device));
    count_frames(device);
    vkDestroyDevice(desc.handles.device, NULL);
    wpl_vk_wishes_destroy(wishes);
}

TEST(a_steady_frame_is_free_on_a_bare_device) { count_frames_on_a_hosts_device(false); }
TEST(and_on_one_with_every_wish_granted) { count_frames_on_a_hosts_device(true); }

GPU_MAIN(GPU_TEST(a_steady_frame_is_free_on_a_bare_device),
         GPU_TEST(and_on_one_with_every_wish_granted))
