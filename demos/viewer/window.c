/* The viewer: a Vulkan application that owns its device and swapchain, and has Warpline record
 * each frame's simulation into its command buffer. */
#include "overlay.h"
#include "player.h"
#include "renderer.h"

#include "cli/cli.h"

#include "picture.frag.h"
#include "picture.vert.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SHOWN_KERNELS = 8, WINDOW_WIDTH = 1280, WINDOW_HEIGHT = 720, TEXT_LINES_HIGH = 500 };
static const double OVERLAY_PERIOD = 0.5, LONGEST_STEP = 0.05;

/* A larger window shows a stretched picture, so that the scene stays interactive. */
static const double MOST_PIXELS[SCALE_COUNT] = {640 * 360, 1920 * 1080, 3840 * 2160};

typedef struct viewer {
    renderer *renderer;
    wpl_device *gpu;
    player play;
    renderer_pipeline *pipeline;
    wpl_buffer *pixels, *ink;
    wpl_stream *recordings[RENDERER_FRAMES_IN_FLIGHT];
    overlay panel;
    bool panel_hidden;
    double last_frame, last_panel;
    uint64_t frames_at_last_panel;
} viewer;

static void on_character(GLFWwindow *window, unsigned character) {
    scene_frame *frame = &((viewer *)glfwGetWindowUserPointer(window))->play.frame;
    const size_t length = strlen(frame->typed);
    if (character > 127 || length + 1 == sizeof frame->typed) return;
    frame->typed[length] = (char)tolower((int)character);
    frame->typed[length + 1] = '\0';
}

static void on_scroll(GLFWwindow *window, double across, double along) {
    (void)across;
    ((viewer *)glfwGetWindowUserPointer(window))->play.frame.scroll += (float)along;
}

static void fit_picture(viewer *view) {
    const VkExtent2D window = view->renderer->extent;
    const double shrink =
        fmin(1, sqrt(MOST_PIXELS[view->play.setup.scale] / window.width / window.height));
    view->play.frame.width = (uint32_t)fmax(1, window.width * shrink);
    view->play.frame.height = (uint32_t)fmax(1, window.height * shrink);
}

/* The cursor comes in screen units, which on a high-DPI screen are not pixels. */
static void read_mouse(GLFWwindow *window, scene_frame *frame) {
    double cursor[2];
    int size[2];
    glfwGetCursorPos(window, &cursor[0], &cursor[1]);
    glfwGetWindowSize(window, &size[0], &size[1]);
    const uint32_t picture[] = {frame->width, frame->height};
    const bool dragging = frame->left_button || frame->right_button;
    for (size_t axis = 0; axis < 2; axis++) {
        const float now = (float)(cursor[axis] * picture[axis] / fmax(size[axis], 1));
        frame->motion[axis] = dragging ? now - frame->pointer[axis] : 0;
        frame->pointer[axis] = now;
    }
    frame->left_button = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT);
    frame->right_button = glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_RIGHT);
}

static void write_panel(viewer *view, wpl_stream *stream, double now) {
    const player *play = &view->play;
    const double frames = fmax((double)(play->frame.index - view->frames_at_last_panel), 1);
    char text[2048];
    int length = snprintf(text, sizeof text, "%s on %s\n%.40s\n%.1f\tframes a second\n",
                          play->scene->name, play->legacy ? "legacy OpenGL" : "Vulkan",
                          wpl_device_get_info(view->gpu)->name, frames / (now - view->last_panel));
    wpl_profile_row rows[SHOWN_KERNELS];
    const uint32_t count = wpl_profile_take(view->gpu, rows, SHOWN_KERNELS);
    for (uint32_t i = 0; i < count; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, "%.3f ms\t%s\n",
                           rows[i].seconds / frames * 1e3, rows[i].label);
    snprintf(text + length, sizeof text - (size_t)length,
             "\n%s%sspace\tpause\nh\thide this\nesc\tquit\n", play->scene->keys,
             play->scene->enter_legacy ? "b\tswitch back end\n" : "");
    overlay_draw(&view->panel, text);
    wpl_write(stream, view->ink, 0, view->panel.ink, sizeof view->panel.ink);
    view->last_panel = now;
    view->frames_at_last_panel = play->frame.index;
}

static wpl_result retire(wpl_stream **recording) {
    const wpl_result result = *recording ? wpl_vk_retire(*recording) : WPL_OK;
    *recording = NULL;
    return result;
}

static wpl_result finish_frames(viewer *view) {
    renderer_finish(view->renderer);
    wpl_result first = WPL_OK;
    for (size_t i = 0; i < WPL_COUNT(view->recordings); i++) {
        const wpl_result result = retire(&view->recordings[i]);
        if (first == WPL_OK) first = result;
    }
    return first;
}

/* A machine without OpenGL carries on with Vulkan. */
static wpl_result switch_back_end(viewer *view) {
    if (finish_frames(view) != WPL_OK) return wpl_last_result();
    if (player_use_legacy(&view->play, !view->play.legacy) == WPL_OK)
        cli_note("the back end is now %s", view->play.legacy ? "legacy" : "vulkan");
    else
        cli_note("%s", wpl_last_error());
    wpl_stream_clear_error(view->play.setup.stream);
    return WPL_OK;
}

static wpl_result record_scene(viewer *view) {
    renderer *r = view->renderer;
    scene_frame *frame = &view->play.frame;
    if (retire(&view->recordings[r->slot]) != WPL_OK) return wpl_last_result();
    if (scene_typed(frame, 'b') && view->play.scene->enter_legacy &&
        switch_back_end(view) != WPL_OK)
        return wpl_last_result();
    view->panel_hidden ^= scene_typed(frame, 'h');
    fit_picture(view);
    read_mouse(r->window, frame);
    const double now = cli_now();
    frame->seconds = (float)fmin(now - view->last_frame, LONGEST_STEP);
    view->last_frame = now;

    const wpl_vk_use shown = {VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                              .access = VK_ACCESS_SHADER_READ_BIT};
    wpl_stream *stream = frame->stream = wpl_vk_begin(view->gpu, r->commands);
    wpl_vk_acquire_buffer(stream, view->pixels, shown);
    wpl_vk_acquire_buffer(stream, view->ink, shown);
    player_record(&view->play);
    if (now - view->last_panel > OVERLAY_PERIOD) write_panel(view, stream, now);
    wpl_vk_release_buffer(stream, view->pixels, shown);
    wpl_vk_release_buffer(stream, view->ink, shown);
    const wpl_result result = wpl_vk_end(stream);
    if (result == WPL_OK)
        view->recordings[r->slot] = stream;
    else
        wpl_vk_abandon(stream);
    return result;
}

static void show(viewer *view) {
    renderer *r = view->renderer;
    const uint32_t push[] = {view->play.frame.width,
                             view->play.frame.height,
                             r->extent.width,
                             r->extent.height,
                             view->panel_hidden ? 0 : view->panel.width,
                             view->panel.height,
                             1 + r->extent.height / (2 * TEXT_LINES_HIGH)};
    renderer_begin_pass(r, (const float[]){0, 0, 0});
    renderer_bind(r, view->pipeline, push);
    vkCmdDraw(r->commands, 3, 1, 0, 0);
    renderer_end_frame(r);
}

static wpl_result prepare(viewer *view) {
    const uint64_t most_pixels = (uint64_t)MOST_PIXELS[view->play.setup.scale];
    view->pixels =
        wpl_buffer_create(view->gpu, &(wpl_buffer_desc){4 * most_pixels, .label = "pixels"});
    view->ink =
        wpl_buffer_create(view->gpu, &(wpl_buffer_desc){sizeof view->panel.ink, .label = "text"});
    if (!view->pixels || !view->ink) return wpl_last_result();
    view->play.frame.pixels = view->pixels;
    view->pipeline = renderer_create_pipeline(
        view->renderer,
        &(renderer_pipeline_desc){&picture_vert_kernel,
                                  &picture_frag_kernel,
                                  VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                  NULL,
                                  7 * sizeof(uint32_t),
                                  {wpl_vk_get_buffer(view->pixels), wpl_vk_get_buffer(view->ink)}});
    glfwSetWindowUserPointer(view->renderer->window, view);
    glfwSetCharCallback(view->renderer->window, on_character);
    glfwSetScrollCallback(view->renderer->window, on_scroll);
    wpl_profile_start(view->gpu, NULL); /* without timestamps, the panel just lists no kernels */
    view->last_frame = view->last_panel = cli_now();
    return view->pipeline ? WPL_OK : wpl_last_result();
}

static wpl_result run(viewer *view, const player_options *options) {
    wpl_result result = player_open(&view->play, options, view->gpu);
    if (result == WPL_OK) result = prepare(view);
    while (result == WPL_OK && renderer_begin_frame(view->renderer)) {
        result = record_scene(view);
        if (result == WPL_OK) show(view);
    }
    const wpl_result finished = finish_frames(view);
    if (result == WPL_OK) result = finished;
    if (result == WPL_OK && options->screenshot && view->play.frame.index > 0)
        result = player_screenshot(&view->play, options->screenshot);
    player_close(&view->play);
    return result;
}

bool display_available(void) { return glfwInit() && glfwVulkanSupported(); }

wpl_result play_in_window(const player_options *options, const wpl_device_desc *device) {
    const bool named = device->name || getenv("WARPLINE_DEVICE");
    const wpl_device_info *chosen = named ? wpl_device_get_info(cli_device()) : NULL;
    viewer *view = named && !chosen ? NULL : calloc(1, sizeof *view);
    if (!view)
        return named && !chosen ? wpl_last_result() : wpl_fail(WPL_ERROR_MEMORY, "out of memory");
    char title[64];
    snprintf(title, sizeof title, "Warpline: %s", options->scene->name);
    view->renderer =
        renderer_open(&(renderer_desc){.title = title,
                                       .width = options->width ? options->width : WINDOW_WIDTH,
                                       .height = options->height ? options->height : WINDOW_HEIGHT,
                                       .validate = device->validate,
                                       .device_uuid = chosen ? chosen->uuid : NULL,
                                       .frame_limit = options->frames});
    view->gpu = view->renderer ? wpl_vk_adopt(&view->renderer->host) : NULL;
    const wpl_result result = view->gpu ? run(view, options) : wpl_last_result();
    wpl_device_close(view->gpu);
    const bool drawn = renderer_close(view->renderer);
    free(view);
    return result == WPL_OK && !drawn ? wpl_last_result() : result;
}
