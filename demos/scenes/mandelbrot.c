/* The Mandelbrot set, by kernels that spawn their own work. Left alone, it dives. */
#include "mandelbrot/escape.h"

#include "mandelbrot_colour.comp.h"

#include <math.h>

static const double HOME[] = {-0.65, 0}, HOME_HEIGHT = 2.5, LEAST_HEIGHT = 2e-12, MOST_HEIGHT = 8;
static const double DIVE_TARGET[] = {-0.743643887037151, 0.131825904205330};
static const double DIVE_RATE = 0.6, ZOOM_PER_NOTCH = 0.8;

typedef struct mandelbrot {
    escape_tracer tracer;
    wpl_kernel *colour;
    uint32_t samples, most_iterations;
    double centre[2], height;
    bool diving, show_tiles, every_pixel;
} mandelbrot;

static void go_home(mandelbrot *m) {
    memcpy(m->centre, HOME, sizeof HOME);
    m->height = HOME_HEIGHT;
    m->diving = true;
}

static void open_mandelbrot(void *state, const scene_setup *setup) {
    mandelbrot *m = state;
    escape_open(&m->tracer, setup);
    m->colour = scene_kernel(setup, &mandelbrot_colour_kernel, NULL, 0);
    m->samples = setup->size;
    m->most_iterations =
        setup->scale == SCALE_SOFTWARE ? ESCAPE_MAX_ITERATIONS / 4 : ESCAPE_MAX_ITERATIONS;
    go_home(m);
}

/* The fixed point stays where it is on the screen. */
static void zoom(mandelbrot *m, const double fixed[2], double factor) {
    factor = fmin(fmax(m->height * factor, LEAST_HEIGHT), MOST_HEIGHT) / m->height;
    for (size_t axis = 0; axis < 2; axis++)
        m->centre[axis] = fixed[axis] + (m->centre[axis] - fixed[axis]) * factor;
    m->height *= factor;
}

static void steer(mandelbrot *m, const scene_frame *frame) {
    const double pixel = m->height / frame->height;
    const double pointer[] = {m->centre[0] + (frame->pointer[0] - 0.5 * frame->width) * pixel,
                              m->centre[1] - (frame->pointer[1] - 0.5 * frame->height) * pixel};
    if (frame->left_button || frame->scroll != 0) m->diving = false;
    if (frame->scroll != 0) zoom(m, pointer, pow(ZOOM_PER_NOTCH, frame->scroll));
    if (frame->left_button) {
        m->centre[0] -= frame->motion[0] * pixel;
        m->centre[1] += frame->motion[1] * pixel;
    }
    if (m->diving) zoom(m, DIVE_TARGET, exp(-DIVE_RATE * frame->seconds));
    if (scene_typed(frame, 'r')) go_home(m);
    m->show_tiles ^= scene_typed(frame, 't');
    m->every_pixel ^= scene_typed(frame, 'e');
}

static void draw_mandelbrot(void *state, const scene_frame *frame) {
    mandelbrot *m = state;
    steer(m, frame);
    const double octaves = log2(fmax(HOME_HEIGHT / m->height, 1));
    const escape_view view = {
        {m->centre[0], m->centre[1]},
        m->height / frame->height / m->samples,
        frame->width * m->samples,
        frame->height * m->samples,
        (uint32_t)fmin(256 + 60 * octaves + 4 * octaves * octaves, m->most_iterations),
        m->show_tiles};
    wpl_op_begin(frame->stream, "mandelbrot");
    wpl_buffer *times = wpl_scratch(frame->stream, sizeof(float) * view.width * view.height);
    if (frame->gl)
        escape_on_legacy(&m->tracer, frame->stream, frame->gl, &view, times);
    else
        (m->every_pixel ? escape_by_pixels : escape_by_tiles)(&m->tracer, frame->stream, &view,
                                                              times);
    WPL_LAUNCH(frame->stream, m->colour, wpl_threads2(frame->width, frame->height),
               wpl_buf("Times", times), wpl_buf("pixels", frame->pixels),
               wpl_values("size", WPL_I32, (uint32_t[]){frame->width, frame->height}, 2),
               wpl_i32("samples", (int32_t)m->samples),
               wpl_i32("iterations", (int32_t)view.iterations));
    wpl_op_end(frame->stream);
}

/* The view is all the state there is. */
static void enter_legacy(void *state, wpl_stream *stream, lgl_context *gl) {
    escape_open_legacy(&((mandelbrot *)state)->tracer, stream, gl);
}

const scene mandelbrot_scene = {
    .name = "mandelbrot",
    .summary = "a deep zoom, by kernels that spawn their own work",
    .keys = "drag\tpan\nwheel\tzoom\nt\tshow the tiles\ne\tevery pixel, for comparison\nr\tdive "
            "again\n",
    .size_means = "samples along each side of a pixel",
    .sizes = {1, 1, 2},
    .min_size = 1,
    .max_size = 4,
    .state_size = sizeof(mandelbrot),
    .open = open_mandelbrot,
    .draw = draw_mandelbrot,
    .enter_legacy = enter_legacy,
};
