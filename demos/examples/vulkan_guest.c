#include "vulkan_guest.h"

/* A recording's scratch memory and descriptors are in use until its command buffer has run. */
static wpl_result retire(wpl_stream **recording) {
    const wpl_result result = *recording ? wpl_vk_retire(*recording) : WPL_OK;
    *recording = NULL;
    return result;
}

static wpl_result record_compute(const guest *app, const guest_scene *calls, void *scene,
                                 wpl_stream **recording) {
    wpl_stream *stream = wpl_vk_begin(app->gpu, app->renderer->commands);
    calls->compute(app, scene, stream);
    const wpl_result result = wpl_vk_end(stream);
    if (result == WPL_OK)
        *recording = stream;
    else
        wpl_vk_abandon(stream);
    return result;
}

static bool run_frames(const guest *app, const guest_scene *calls, void *scene) {
    renderer *r = app->renderer;
    wpl_stream *recordings[RENDERER_FRAMES_IN_FLIGHT] = {0};
    bool fine = true;
    while (renderer_begin_frame(r)) {
        wpl_stream **recording = &recordings[r->slot];
        fine =
            retire(recording) == WPL_OK && record_compute(app, calls, scene, recording) == WPL_OK;
        if (!fine) break;
        renderer_begin_pass(r, calls->background);
        calls->draw(app, scene);
        renderer_end_frame(r);
    }
    renderer_finish(r);
    for (size_t i = 0; i < WPL_COUNT(recordings); i++) fine &= retire(&recordings[i]) == WPL_OK;
    return fine;
}

int guest_main(int argc, const char **argv, const guest_scene *calls, void *scene) {
    guest app = {.options = example_parse(argc, argv, calls->default_count)};
    renderer *r = app.renderer = renderer_open(&(renderer_desc){.title = calls->title,
                                                                .width = EXAMPLE_WIDTH,
                                                                .height = EXAMPLE_HEIGHT,
                                                                .headless = app.options.headless,
                                                                .validate = app.options.validate,
                                                                .frame_limit = app.options.frames});
    app.gpu = r ? wpl_vk_adopt(&r->host) : NULL;
    bool fine = app.gpu && calls->create(&app, scene) == WPL_OK && run_frames(&app, calls, scene);
    if (fine && app.options.screenshot)
        fine = example_save(app.options.screenshot, renderer_read_canvas(r), r->extent.width,
                            r->extent.height, false) == WPL_OK;
    wpl_device_close(app.gpu);
    return example_exit_status(renderer_close(r) && fine);
}
