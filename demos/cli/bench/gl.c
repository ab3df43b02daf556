/* What it costs to hand a 4K frame from OpenGL to a kernel and back, beyond the kernel itself. */
#include "cli/bench.h"
#include "cli/warm_up.h"
#include "egl/egl_context.h"
#include "egl/raw_hand_over.h"
#include "workloads/random.h"

#include "count_up.comp.h"

#include <stdio.h>
#include <stdlib.h>

enum { TEXEL = 4, FRAMES_IN_A_ROW = 16 };

typedef struct frame_loop {
    wpl_image_desc picture;
    size_t size;
    wpl_kernel *count_up;
    double kernel_seconds;
    wpl_image *alone; /* for timing the kernel */

    wpl_gl *bridge;
    wpl_gl_resource *frame;
    uint32_t frames_run;
} frame_loop;

static void launch(wpl_stream *stream, const frame_loop *loop, wpl_image *image) {
    WPL_LAUNCH(stream, loop->count_up, wpl_threads2(loop->picture.width, loop->picture.height),
               wpl_img("picture", image));
}

static void launch_alone(wpl_stream *stream, void *context) {
    const frame_loop *loop = context;
    for (int i = 0; i < FRAMES_IN_A_ROW; i++) launch(stream, loop, loop->alone);
}

/* GL copies the first texel over the second after each kernel, so that each side has work that
 * depends on the other's. Its time counts against the hand-over. */
static double seconds_a_frame(frame_loop *loop, int frames) {
    const double start = cli_now();
    for (int i = 0; i < frames; i++) {
        const wpl_gl_use use = {loop->frame, WPL_GL_READ_WRITE};
        launch(wpl_gl_begin(loop->bridge, &use, 1), loop, wpl_gl_image(loop->frame));
        loop->frames_run += wpl_gl_end(loop->bridge) == WPL_OK;
        glBlitFramebuffer(0, 0, 1, 1, 1, 0, 2, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
    return (cli_now() - start) / frames;
}

static bool is_right(const frame_loop *loop) {
    const uint8_t *before = loop->picture.data;
    uint8_t *after = malloc(loop->size);
    bool right = after && loop->frames_run > 0;
    if (right)
        glReadPixels(0, 0, (GLsizei)loop->picture.width, (GLsizei)loop->picture.height, GL_RGBA,
                     GL_UNSIGNED_BYTE, after);
    for (size_t i = 0; right && i < loop->size; i++)
        right = after[i] == (uint8_t)(before[i / TEXEL == 1 ? i - TEXEL : i] + loop->frames_run);
    free(after);
    return right && glGetError() == GL_NO_ERROR;
}

typedef struct gl_case {
    const char *name;
    wpl_gl_path path;
    bool wrapped;
    int frames; /* between two calls of glFinish */
} gl_case;

static void time_case(bench *run, frame_loop *loop, const gl_case *timed) {
    GLuint texture = 0;
    if (timed->wrapped) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)loop->picture.width,
                     (GLsizei)loop->picture.height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     loop->picture.data);
    }
    loop->frame = texture ? wpl_gl_wrap_texture(loop->bridge, texture)
                          : wpl_gl_create_texture(loop->bridge, &loop->picture);
    loop->frames_run = 0;
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, wpl_gl_name(loop->frame), 0);

    double seconds[BENCH_RUNS];
    warm_up_gpu(run->stream);
    seconds_a_frame(loop, timed->frames);
    for (size_t i = 0; i < BENCH_RUNS; i++) seconds[i] = seconds_a_frame(loop, timed->frames);
    const double beyond = bench_median(seconds, BENCH_RUNS) - loop->kernel_seconds;
    const bool all_ran = loop->frames_run == (uint32_t)timed->frames * (BENCH_RUNS + 1);
    if (!all_ran) cli_fail_engine();
    bench_report(run, timed->name, beyond * 1e3, "ms", all_ran && is_right(loop));
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0);
    wpl_gl_resource_destroy(loop->frame);
    glDeleteTextures(1, &texture);
}

static const gl_case CASES[] = {
    {"gl/hand-over/shared", WPL_GL_SHARED, false, FRAMES_IN_A_ROW},
    {"gl/hand-over/shared/one-frame", WPL_GL_SHARED, false, 1},
    {"gl/hand-over/shared/wrapped", WPL_GL_SHARED, true, FRAMES_IN_A_ROW},
    {"gl/hand-over/waiting", WPL_GL_SHARED_WAITING, false, 1},
    {"gl/hand-over/copied", WPL_GL_COPIED, false, 1}};

static const char *const RAW_CASE = "gl/hand-over/raw-and-empty";

static void time_raw(bench *run, wpl_gl_loader loader) {
    wpl_gl *bridge = wpl_gl_create(run->device, &(wpl_gl_desc){.get_proc_address = loader});
    const bool offered = bridge && wpl_gl_get_info(bridge)->path == WPL_GL_SHARED;
    wpl_gl_destroy(bridge);
    if (!offered) return;
    double seconds[BENCH_RUNS];
    const bool ran = time_raw_hand_overs(run->device, FRAMES_IN_A_ROW, seconds, BENCH_RUNS);
    bench_report(run, RAW_CASE, ran ? bench_median(seconds, BENCH_RUNS) * 1e3 : 0, "ms", ran);
}

static void time_cases(bench *run, frame_loop *loop, wpl_gl_loader loader) {
    loop->count_up =
        wpl_kernel_shared(run->device, &(wpl_kernel_desc){.embedded = &count_up_kernel});
    loop->alone = wpl_image_create(run->device, &loop->picture);
    loop->kernel_seconds = bench_device_time(run, NULL, launch_alone, loop) / FRAMES_IN_A_ROW;
    wpl_image_destroy(loop->alone);
    cli_note("gl: %ux%u RGBA8; the kernel's own %.3f ms are taken off", loop->picture.width,
             loop->picture.height, loop->kernel_seconds * 1e3);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const gl_case *timed = CASES; timed < CASES + WPL_COUNT(CASES); timed++) {
        if (!bench_wanted(run, timed->name)) continue;
        loop->bridge = wpl_gl_create(run->device, &(wpl_gl_desc){loader, timed->path});
        const wpl_gl_info *info = wpl_gl_get_info(loop->bridge);
        if (info && info->path != timed->path)
            cli_note("%s: skipped; %s", timed->name, info->explanation);
        else
            time_case(run, loop, timed);
        wpl_gl_destroy(loop->bridge);
    }
    if (bench_wanted(run, RAW_CASE)) time_raw(run, loader);
}

void gl_bench(bench *run) {
    bool wanted = bench_wanted(run, RAW_CASE);
    for (size_t i = 0; i < WPL_COUNT(CASES); i++) wanted |= bench_wanted(run, CASES[i].name);
    if (!wanted) return;
    const wpl_gl_loader loader = egl_context_open(wpl_device_get_info(run->device), false);
    if (!loader) {
        cli_note("gl: skipped; EGL gives no OpenGL 3.3 context");
        return;
    }
    const uint32_t shrink = run->software ? 20 : 1;
    frame_loop loop = {.picture = {.width = 3840 / shrink, .height = 2160 / shrink}};
    loop.size = (size_t)loop.picture.width * loop.picture.height * TEXEL;
    uint32_t *texels = malloc(loop.size);
    for (size_t i = 0; texels && i < loop.size / TEXEL; i++) texels[i] = random_u32(1, i);
    loop.picture.data = texels;
    if (texels)
        time_cases(run, &loop, loader);
    else
        bench_report(run, CASES->name, 0, "out of memory", false);
    free(texels);
    egl_context_close();
}
