#include "player.h"

#include "scene_legacy.h"

#include <stdio.h>
#include <stdlib.h>

scene_scale scene_scale_of(const wpl_device_info *info) {
    if (info->kind == WPL_DEVICE_SOFTWARE) return SCALE_SOFTWARE;
    const bool large = info->kind == WPL_DEVICE_DISCRETE && info->memory > (uint64_t)10 << 30;
    return large ? SCALE_LARGE : SCALE_MODEST;
}

wpl_kernel *scene_kernel(const scene_setup *setup, const wpl_embedded_kernel *code,
                         const wpl_arg *constants, size_t constant_count) {
    wpl_kernel_desc desc = {.embedded = code,
                            .constants = constants,
                            .constant_count = constant_count,
                            .label = code->label};
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.comp", setup->shaders ? setup->shaders : "", code->label);
    FILE *source =
        setup->shaders ? fopen(path, "rb") : NULL; /* a variant has no file of its name */
    if (source) {
        fclose(source);
        desc.embedded = NULL;
        desc.path = path;
        desc.watch = true;
    }
    wpl_kernel *kernel = wpl_kernel_create(setup->device, &desc);
    if (!kernel) wpl_stream_fail(setup->stream, wpl_last_result(), "%s", wpl_last_error());
    return kernel;
}

void player_default_size(scene_scale scale, uint32_t *width, uint32_t *height) {
    if (*width && *height) return;
    *width = scale == SCALE_SOFTWARE ? 640 : 1280;
    *height = *width * 9 / 16;
}

scene_setup player_complete_setup(const player_options *options, wpl_device *device) {
    scene_setup setup = options->setup;
    setup.device = device;
    setup.stream = wpl_device_stream(device);
    setup.scale = scene_scale_of(wpl_device_get_info(device));
    if (!setup.size) setup.size = options->scene->sizes[setup.scale];
    return setup;
}

wpl_result player_open(player *play, const player_options *options, wpl_device *device) {
    *play = (player){.scene = options->scene};
    if (!device) return wpl_last_result();
    play->setup = player_complete_setup(options, device);
    if (play->setup.f64 && !wpl_device_get_info(device)->has[WPL_FEATURE_F64])
        return wpl_fail(WPL_ERROR_UNSUPPORTED, "this device has no f64; leave out --f64");
    play->state = calloc(1, play->scene->state_size);
    if (!play->state) return wpl_fail(WPL_ERROR_MEMORY, "out of memory for the scene");
    snprintf(play->frame.typed, sizeof play->frame.typed, "%s", options->keys ? options->keys : "");
    play->scene->open(play->state, &play->setup);
    if (wpl_wait(play->setup.stream) != WPL_OK) return wpl_last_result();
    return player_use_legacy(play, options->legacy);
}

void player_close(player *play) {
    if (play->state && play->scene->close) play->scene->close(play->state);
    lgl_context_close(play->gl);
    free(play->state);
}

wpl_result player_use_legacy(player *play, bool legacy) {
    if (legacy && !play->legacy) {
        const uint8_t *uuid = wpl_device_get_info(play->setup.device)->uuid;
        if (!play->gl) play->gl = lgl_context_open(&(lgl_context_desc){.uuid = uuid});
        if (!play->gl) return wpl_fail(WPL_ERROR_UNSUPPORTED, "legacy: %s", lgl_last_error());
        play->scene->enter_legacy(play->state, play->setup.stream, play->gl);
        scene_check_legacy(play->setup.stream, play->gl);
        if (wpl_wait(play->setup.stream) != WPL_OK) return wpl_last_result();
    }
    play->legacy = legacy;
    return WPL_OK;
}

wpl_result player_step(player *play) {
    scene_frame *frame = &play->frame;
    frame->gl = play->legacy ? play->gl : NULL;
    play->paused ^= scene_typed(frame, ' ');
    if (play->scene->step && !play->paused) play->scene->step(play->state, frame);
    if (play->paused) frame->seconds = 0;
    return wpl_stream_error(frame->stream);
}

wpl_result player_end_frame(player *play, bool drawn) {
    scene_frame *frame = &play->frame;
    if (drawn) play->scene->draw(play->state, frame);
    if (frame->gl) scene_check_legacy(frame->stream, frame->gl);
    frame->index++;
    frame->motion[0] = frame->motion[1] = frame->scroll = 0;
    frame->typed[0] = '\0';
    return wpl_stream_error(frame->stream);
}

wpl_result player_record(player *play) {
    WPL_TRY(player_step(play));
    return player_end_frame(play, true);
}
