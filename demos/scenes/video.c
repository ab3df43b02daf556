/* Scales, denoises and sharpens a picture or a video, and shows it before and after. */
#include "video/conveyor.h"
#include "video/filter.h"

#include "video_footage.comp.h"
#include "video_show.comp.h"

#include <math.h>
#include <stdlib.h>

static const uint32_t FOOTAGE_HEIGHTS[SCALE_COUNT] = {216, 432, 432};

typedef struct video {
    enhancer work;
    wpl_kernel *footage, *show;
    wpl_buffer *frame;
    y4m_reader reader;
    uint8_t *host_frame;
    bool is_rgb, ended, keeps_noise, stays_soft;
    double time;
    float divider; /* across the picture, from 0 to 1 */
} video;

static wpl_result open_input(video *v, const char *path) {
    if (v->is_rgb) return frame_load_picture(path, &v->work.from, &v->host_frame);
    if (y4m_open(&v->reader, path) != WPL_OK) return wpl_last_result();
    v->work.from = frame_layout_of(v->reader.planes, v->reader.size[0], v->reader.size[1]);
    v->host_frame = calloc(v->work.from.bytes, 1);
    if (!v->host_frame) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for a frame");
    if (frame_read(&v->reader, &v->work.from, v->host_frame, &v->ended) != WPL_OK)
        return wpl_last_result();
    return v->ended ? wpl_fail(WPL_ERROR_FILE, "%s has no frames", v->reader.name) : WPL_OK;
}

static void open_video(void *state, const scene_setup *setup) {
    video *v = state;
    v->work = enhancer_create(setup);
    v->show = scene_kernel(setup, &video_show_kernel, NULL, 0);
    v->divider = 0.5F;
    v->is_rgb = !setup->input || !video_is_stream(setup->input);
    if (!setup->input) {
        const uint32_t height = FOOTAGE_HEIGHTS[setup->scale];
        v->footage = scene_kernel(setup, &video_footage_kernel, NULL, 0);
        v->work.from =
            frame_layout_of((sampling){.planes = 3, .step = {1, 1}}, height * 16 / 9, height);
    } else if (open_input(v, setup->input) != WPL_OK) {
        wpl_stream_fail(setup->stream, wpl_last_result(), "%s", wpl_last_error());
        return;
    }
    v->frame = wpl_buffer_create(
        setup->device, &(wpl_buffer_desc){.size = v->work.from.bytes, .data = v->host_frame});
}

static void shoot_footage(const video *v, const scene_frame *frame) {
    const plane *planes = v->work.from.planes;
    const int32_t size[] = {(int32_t)planes->size[0], (int32_t)planes->size[1]};
    WPL_LAUNCH(frame->stream, v->footage, wpl_threads2(planes->size[0] / 4, planes->size[1]),
               wpl_buf("frame", v->frame), wpl_values("size", WPL_I32, size, 2),
               wpl_u32("plane_words", (uint32_t)(planes[1].offset / 4)),
               wpl_u32("frame_index", (uint32_t)frame->index), wpl_f32("time", (float)v->time),
               wpl_f32("noise", v->work.noise));
}

/* A stream plays at its own rate, or as fast as frames are drawn, and stops on its last frame. */
static void step_video(void *state, const scene_frame *frame) {
    video *v = state;
    v->time += frame->seconds;
    if (v->footage) shoot_footage(v, frame);
    if (v->is_rgb || v->ended || v->time * v->reader.frames_per_second <= (double)v->reader.frames)
        return;
    if (frame_read(&v->reader, &v->work.from, v->host_frame, &v->ended) != WPL_OK)
        wpl_stream_fail(frame->stream, wpl_last_result(), "%s", wpl_last_error());
    else if (!v->ended)
        wpl_write(frame->stream, v->frame, 0, v->host_frame, v->work.from.bytes);
}

/* The largest size of the input's shape that the window holds. */
static frame_layout fitted(const video *v, const scene_frame *frame) {
    const uint32_t *size = v->work.from.planes[0].size, *aspect = v->reader.aspect;
    const double shape =
        (double)size[0] / size[1] * (aspect[0] && aspect[1] ? (double)aspect[0] / aspect[1] : 1);
    const double width = fmin(frame->width, frame->height * shape);
    return frame_layout_of(v->work.from.sampled, (uint32_t)fmax(round(width), 1),
                           (uint32_t)fmax(round(width / shape), 1));
}

static void show(const video *v, const scene_frame *frame, const frame_layout *to,
                 wpl_buffer *enhanced) {
    int32_t layouts[6][4] = {{0}};
    for (int k = 0; k < 6; k++) {
        const plane *p = k < 3 ? &v->work.from.planes[k] : &to->planes[k - 3];
        memcpy(layouts[k], (uint32_t[]){p->size[0], p->size[1], (uint32_t)p->offset, 0},
               sizeof layouts[k]);
    }
    const int32_t size[] = {(int32_t)frame->width, (int32_t)frame->height};
    const int32_t corner[] = {(size[0] - layouts[3][0]) / 2, (size[1] - layouts[3][1]) / 2};
    WPL_LAUNCH(frame->stream, v->show, wpl_threads2(frame->width, frame->height),
               wpl_buf("before", v->frame), wpl_buf("after", enhanced),
               wpl_buf("pixels", frame->pixels), wpl_bytes("layouts", layouts, sizeof layouts),
               wpl_values("size", WPL_I32, size, 2), wpl_values("corner", WPL_I32, corner, 2),
               wpl_i32("divider", (int32_t)(v->divider * (float)frame->width)),
               wpl_bool("is_rgb", v->is_rgb), wpl_bool("is_grey", to->sampled.planes == 1));
}

static void draw_video(void *state, const scene_frame *frame) {
    video *v = state;
    v->keeps_noise ^= scene_typed(frame, 'd');
    v->stays_soft ^= scene_typed(frame, 'u');
    if (frame->left_button) v->divider = frame->pointer[0] / (float)frame->width;
    enhancer work = v->work;
    work.to = fitted(v, frame);
    if (v->keeps_noise) work.noise = 0;
    if (v->stays_soft) work.sharpening = 0;
    wpl_op_begin(frame->stream, "video");
    wpl_buffer *enhanced = wpl_scratch(frame->stream, work.to.bytes);
    enhancer_record(&work, frame->stream, v->frame, enhanced);
    show(v, frame, &work.to, enhanced);
    wpl_op_end(frame->stream);
}

static void close_video(void *state) {
    video *v = state;
    y4m_close(&v->reader);
    free(v->host_frame);
}

const scene video_scene = {
    .name = "video",
    .summary = "scales, denoises and sharpens a picture or a Y4M stream",
    .keys = "drag\tmove the divider\nd\tdenoising\nu\tunsharp mask\n",
    .size_means = "the noise to remove, in levels of 255",
    .sizes = {8, 8, 8},
    .min_size = 1,
    .max_size = 64,
    .takes_input = true,
    .queues = CONVEYOR_QUEUES,
    .state_size = sizeof(video),
    .open = open_video,
    .step = step_video,
    .draw = draw_video,
    .close = close_video,
    .filter = video_filter,
};
