/* Lavapipe gives right results without barriers, so these tests judge the barriers themselves. */
#include "barrier_spy.h"
#include "shim.h"
#include "support/gpu.h"

#include "flip.comp.h"

enum { BUFFERS = 4, UNIT = 256, UNITS = 24, LARGE = 512 * 1024, STEPS = 150 };

typedef struct chain {
    wpl_device *device;
    wpl_stream *stream;
    wpl_kernel *flip;
    wpl_buffer *buffers[BUFFERS]; /* the last is mapped */
    uint64_t seed, draws;
} chain;

typedef struct range {
    wpl_buffer *buffer;
    uint64_t offset, size;
} range;

static uint32_t pick(chain *c, uint32_t choices) {
    return random_u32(c->seed, c->draws++) % choices;
}

static void renew(chain *c, uint32_t index) {
    wpl_buffer_destroy(c->buffers[index]);
    c->buffers[index] =
        wpl_buffer_create(c->device, &(wpl_buffer_desc){.size = LARGE + UNITS * UNIT,
                                                        .mapped = index == BUFFERS - 1});
}

/* Near the start of a buffer, so that ranges often overlap and often just touch. */
static range pick_range(chain *c, uint32_t alignment) {
    wpl_buffer *buffer = c->buffers[pick(c, BUFFERS)];
    const uint64_t offset = pick(c, UNITS * UNIT / alignment) * alignment;
    return (range){buffer, offset, (1 + pick(c, 4)) * (UNIT / 2)};
}

static wpl_arg pick_argument(chain *c, const char *name) {
    const range chosen = pick_range(c, UNIT);
    return wpl_range(name, chosen.buffer, chosen.offset, chosen.size);
}

static void launch(chain *c, bool indirect) {
    const range size = pick_range(c, 4);
    const wpl_arg to = pick_argument(c, "to");
    const wpl_arg from = pick_argument(c, "from");
    const wpl_arg both = pick_argument(c, "both");
    WPL_LAUNCH(c->stream, c->flip,
               indirect ? wpl_indirect(size.buffer, size.offset) : wpl_groups(1), to, from, both);
}

/* A large transfer is a kernel of the engine's, whose binding is exact only where it is aligned. */
static void copy_or_fill(chain *c, bool large) {
    range to = pick_range(c, large ? UNIT : 4);
    const range from = pick_range(c, large ? UNIT : 4);
    if (large) to.size = LARGE;
    if (to.buffer == from.buffer)
        wpl_fill(c->stream, to.buffer, to.offset, to.size, pick(c, 2));
    else
        wpl_copy(c->stream, to.buffer, to.offset, from.buffer, from.offset, to.size);
}

static void step(chain *c) {
    static const uint32_t zeros[2 * UNIT / 4];
    static uint32_t landing[2 * UNIT / 4];
    const range some = pick_range(c, 4);
    const uint32_t choice = pick(c, 100);
    if (choice < 50)
        launch(c, choice < 20);
    else if (choice < 80)
        copy_or_fill(c, choice < 52);
    else if (choice < 85)
        wpl_write(c->stream, some.buffer, some.offset, zeros, some.size);
    else if (choice < 90)
        wpl_read_async(c->stream, some.buffer, some.offset, landing, some.size);
    else if (choice < 96)
        wpl_flush(c->stream);
    else if (choice < 98)
        wpl_read(c->stream, some.buffer, some.offset, landing, some.size);
    else
        renew(c, pick(c, BUFFERS));
}

static model_verdict run_chain(chain *c, uint64_t seed, uint32_t steps, spy_mischief mischief) {
    spy_restart(mischief);
    c->seed = seed;
    c->draws = 0;
    for (uint32_t i = 0; i < BUFFERS; i++) renew(c, i);
    for (uint32_t i = 0; i < steps; i++) step(c);
    assert_ok(wpl_wait(c->stream));
    return model_judge();
}

static chain open_chain(const wpl_device_desc *desc) {
    chain c = {.device = spy_open(desc)};
    c.stream = wpl_device_stream(c.device);
    c.flip = wpl_kernel_create(c.device, &(wpl_kernel_desc){.embedded = &flip_kernel});
    assert_ok(created(c.flip));
    assert_false(wpl_device_get_info(c.device)->unified_memory);
    return c;
}

/* Across submissions, recent layers miss a chain of two barriers if the second is like one that
 * came before the first. The model judges those. */
static void on_message(const char *message, void *user) {
    if (!strstr(message, "vkQueueSubmit(): WRITE_AFTER_READ")) gpu_desc().on_message(message, user);
}

static void judge_random_chains(bool minimum_profile) {
    wpl_device_desc desc = gpu_desc();
    desc.minimum_profile = minimum_profile;
    desc.on_message = on_message;
    chain c = open_chain(&desc);
    uint64_t commands = 0, barriers = 0;
    for (uint64_t seed = 0; seed < 50; seed++) {
        const model_verdict verdict =
            run_chain(&c, 2 * seed + minimum_profile, STEPS, (spy_mischief){0});
        if (verdict.missing || verdict.needless)
            fail_msg("seed %u: %s", (unsigned)c.seed, verdict.first_fault);
        commands += verdict.commands;
        barriers += verdict.barriers;
    }
    /* The chains must hold plenty of both dependent and independent work. */
    assert_in_range(barriers, commands / 5, commands * 4 / 5);
    assert_true(shim.calls.vkCmdDispatchIndirect && shim.calls.vkCmdCopyBuffer);
    wpl_device_close(c.device);
}

TEST(random_chains_get_the_barriers_they_need_and_no_others) { judge_random_chains(false); }

TEST(so_do_they_without_push_descriptors) {
    judge_random_chains(true);
    assert_int_equal(shim.calls.vkCmdPushDescriptorSetKHR, 0);
}

/* These two run without the validation layer, which may notice the mischief too. */

TEST(dropping_any_one_barrier_is_caught) {
    chain c = open_chain(NULL);
    const uint32_t barriers = run_chain(&c, 1, STEPS / 2, (spy_mischief){0}).barriers;
    assert_true(barriers > 10);
    for (uint32_t n = 1; n <= barriers; n++)
        if (!run_chain(&c, 1, STEPS / 2, (spy_mischief){.drop_barrier = n}).missing)
            fail_msg("dropping barrier %u went unseen", n);
    wpl_device_close(c.device);
}

TEST(adding_a_barrier_anywhere_is_caught) {
    chain c = open_chain(NULL);
    const uint32_t commands = run_chain(&c, 1, STEPS / 3, (spy_mischief){0}).commands;
    assert_true(commands > 10);
    for (uint32_t n = 1; n <= commands; n++) {
        const model_verdict verdict =
            run_chain(&c, 1, STEPS / 3, (spy_mischief){.add_before_command = n});
        if (!verdict.needless) fail_msg("a barrier before command %u went unseen", n);
        assert_int_equal(verdict.missing, 0);
    }
    wpl_device_close(c.device);
}

GPU_MAIN(GPU_TEST(random_chains_get_the_barriers_they_need_and_no_others),
         GPU_TEST(so_do_they_without_push_descriptors),
         GPU_TEST(dropping_any_one_barrier_is_caught),
         GPU_TEST(adding_a_barrier_anywhere_is_caught))
