/* A scene's frames as PNG files or a Y4M stream. */
#include "player.h"

#include "io/array.h"
#include "io/y4m_write.h"
#include "scenes/cluster/cluster.h"

#include <stdlib.h>

enum { FRAMES_PER_SECOND = 60 };

typedef struct film {
    const char *path;
    output_set outputs;
    FILE *video;
    uint8_t *pixels, *planes;
} film;

static wpl_result open_film(film *out, const scene_frame *frame) {
    if (!out->path || !y4m_is_path(out->path)) return WPL_OK;
    out->pixels =
        malloc(wpl_buffer_size(frame->pixels) + y4m_frame_size(frame->width, frame->height));
    if (!out->pixels) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for a frame");
    out->planes = out->pixels + wpl_buffer_size(frame->pixels);
    out->video = y4m_open_output(&out->outputs, out->path);
    if (!out->video) return wpl_last_result();
    y4m_write_header(out->video, frame->width, frame->height, "F60:1 Ip A1:1 C420jpeg");
    return WPL_OK;
}

wpl_result player_screenshot(player *play, const char *path) {
    const array_shape shape = {3, {play->frame.height, play->frame.width, 4}};
    array picture = {0};
    wpl_result result = array_create(&picture, array_type_of(ARRAY_U8), &shape);
    if (result == WPL_OK)
        result =
            wpl_read(play->setup.stream, play->frame.pixels, 0, picture.data, array_size(&picture));
    if (result == WPL_OK) result = array_save(path, &picture);
    array_free(&picture);
    return result;
}

/* "take.png" gives take0000.png, take0001.png and so on. */
static wpl_result save_numbered(player *play, const char *path) {
    const char *ending = strrchr(path, '.');
    char numbered[4200];
    snprintf(numbered, sizeof numbered, "%.*s%04llu%s", (int)(ending - path), path,
             (unsigned long long)(play->frame.index - 1), ending);
    return player_screenshot(play, numbered);
}

static wpl_result add_frame(film *out, player *play) {
    const scene_frame *frame = &play->frame;
    if (!out->path) return wpl_flush(frame->stream);
    if (!out->video) return save_numbered(play, out->path);
    if (wpl_read(frame->stream, frame->pixels, 0, out->pixels, wpl_buffer_size(frame->pixels)) !=
        WPL_OK)
        return wpl_last_result();
    y4m_from_rgba(out->pixels, frame->width, frame->height, out->planes);
    return y4m_write_frame(out->video, out->planes, y4m_frame_size(frame->width, frame->height));
}

static wpl_result run_frames(player *play, const player_options *options, checkpoint *last,
                             film *out) {
    scene_frame *frame = &play->frame;
    const uint64_t frames = options->frames ? options->frames : FRAMES_PER_SECOND;
    if (frame->index > frames)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the checkpoint is at frame %llu already; raise --frames",
                        (unsigned long long)frame->index);
    if (frame->index == frames) return player_end_frame(play, true);
    while (frame->index < frames) {
        const bool is_last = frame->index + 1 == frames;
        frame->seconds = 1.0F / FRAMES_PER_SECOND;
        WPL_TRY(play->scene->arrays
                    ? cluster_frame(play, options, last, is_last, is_last || options->output)
                    : player_record(play));
        WPL_TRY(add_frame(out, play));
    }
    return wpl_wait(frame->stream);
}

/* Only the first rank writes pictures. */
static wpl_result run_and_save(player *play, const player_options *options, checkpoint *last) {
    scene_frame *frame = &play->frame;
    frame->stream = play->setup.stream;
    frame->width = options->width;
    frame->height = options->height;
    player_default_size(play->setup.scale, &frame->width, &frame->height);
    frame->pixels = wpl_buffer_create(
        play->setup.device,
        &(wpl_buffer_desc){.size = 4ULL * frame->width * frame->height, .label = "pixels"});
    film out = {.path = ranks.own == 0 ? options->output : NULL};
    wpl_result result = frame->pixels ? open_film(&out, frame) : wpl_last_result();
    if (result == WPL_OK) result = run_frames(play, options, last, &out);
    if (result == WPL_OK && options->screenshot && ranks.own == 0)
        result = player_screenshot(play, options->screenshot);
    free(out.pixels);
    return output_finish(&out.outputs, result);
}

wpl_result play_headless(const player_options *options, wpl_device *device) {
    if (device && options->scene->filter && options->setup.input && options->output) {
        const scene_setup setup = player_complete_setup(options, device);
        if (options->scene->filter(&setup, options->output, options->width, options->height,
                                   options->frames))
            return wpl_wait(setup.stream);
    }
    player play;
    checkpoint last;
    wpl_result result = cluster_open(&play, options, device, &last);
    if (result == WPL_OK) result = run_and_save(&play, options, &last);
    player_close(&play);
    return result;
}
