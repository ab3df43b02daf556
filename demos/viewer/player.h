/* Runs a scene, with or without a window. */
#ifndef VIEWER_PLAYER_H
#define VIEWER_PLAYER_H

#include "scene.h"

typedef struct player_options {
    const scene *scene;
    scene_setup setup;      /* as far as the command line gives it */
    uint32_t width, height; /* 0: the default */
    uint64_t frames;        /* 0: until the window closes */
    bool legacy;
    const char *keys; /* typed before the first frame */
    const char *screenshot, *output, *checkpoint;
    uint64_t checkpoint_every;
    bool resume;
} player_options;

typedef struct player {
    const scene *scene;
    scene_setup setup;
    void *state;
    struct lgl_context *gl; /* opened when it is first wanted */
    bool legacy, paused;
    scene_frame frame; /* the caller fills in the stream, the picture and the input */
} player;

/* The options' setup, with the device and the defaults for it. */
scene_setup player_complete_setup(const player_options *options, wpl_device *device);

/* Needs player_close whatever it returns. */
wpl_result player_open(player *play, const player_options *options, wpl_device *device);
void player_close(player *play);

/* No frame may be in flight. */
wpl_result player_use_legacy(player *play, bool legacy);

/* Records a frame, and clears the input that it has used. */
wpl_result player_record(player *play);

/* Its two halves. */
wpl_result player_step(player *play);
wpl_result player_end_frame(player *play, bool drawn);

/* The picture's size when none is asked for. */
void player_default_size(scene_scale scale, uint32_t *width, uint32_t *height);

/* Waits, and writes the last frame. */
wpl_result player_screenshot(player *play, const char *path);

wpl_result play_headless(const player_options *options, wpl_device *device);

/* In window.c, which only the program links. */
bool display_available(void);
wpl_result play_in_window(const player_options *options, const wpl_device_desc *device);

#endif
