/* A demo: scenes/NAME.c defines `const scene NAME_scene`, and its shaders are in
 * shaders/demos/scenes. It simulates and draws with kernels alone, into a buffer of pixels. */
#ifndef VIEWER_SCENE_H
#define VIEWER_SCENE_H

#include <warpline/ops.h>

struct lgl_context;

/* How much a device can do and stay interactive. */
typedef enum scene_scale { SCALE_SOFTWARE, SCALE_MODEST, SCALE_LARGE, SCALE_COUNT } scene_scale;

typedef struct scene_setup {
    wpl_device *device;
    wpl_stream *stream; /* for work before the first frame; it may be waited for */
    scene_scale scale;
    uint32_t size; /* --size, or the scene's own for this scale */
    bool f64;
    const char *input;   /* --input, or NULL */
    const char *shaders; /* --watch: the folder that kernels are loaded from, or NULL */
} scene_setup;

typedef struct scene_frame {
    wpl_stream *stream;     /* may be a host's recording, so never wait for it */
    struct lgl_context *gl; /* NULL unless the legacy back end is running */
    uint64_t index;
    float seconds; /* since the last frame; always 1/60 when headless */

    wpl_buffer *pixels; /* RGBA8, top row first: see scene.glsl */
    uint32_t width, height;

    /* The mouse, in pixels of the picture. */
    float pointer[2], motion[2], scroll;
    bool left_button, right_button;
    char typed[16]; /* the keys pressed since the last frame, in lower case */
} scene_frame;

static inline bool scene_typed(const scene_frame *frame, char key) {
    return strchr(frame->typed, key) != NULL;
}

/* A part of a simulation's state. Ranks share a buffer by rows, and all have the host's values. */
typedef struct scene_array {
    const char *name;
    wpl_type type;
    uint32_t rows, columns;
    wpl_buffer *buffer;
    void *host;
} scene_array;

typedef struct scene_arrays {
    size_t count;
    scene_array parts[2];
} scene_arrays;

/* Failures go to the stream that is given (wpl_stream_fail), where the viewer finds them.
 * What a scene makes on the device is freed with the device. */
typedef struct scene {
    const char *name, *summary;
    const char *keys; /* lines of help, beyond the viewer's own */
    const char *size_means;
    uint32_t sizes[SCALE_COUNT], min_size, max_size;
    bool has_f64, takes_input;
    uint32_t queues;   /* for `filter`, if it wants streams to run at once */
    size_t state_size; /* the viewer provides this many zeroed bytes */

    void (*open)(void *state, const scene_setup *setup);
    void (*step)(void *state, const scene_frame *frame); /* optional, and skipped while paused */
    void (*draw)(void *state, const scene_frame *frame);
    void (*close)(void *state); /* optional: for host memory; also after a failed open */

    /* Set if the scene runs on the legacy back end too. It copies the simulation from the device
     * to `gl`, and may wait for `stream`. While frame->gl is set, the scene computes there and
     * writes the results back to its buffers, so the look is the same and leaving takes nothing. */
    void (*enter_legacy)(void *state, wpl_stream *stream, struct lgl_context *gl);

    /* Set if the scene can be saved, and shared among ranks: see scenes/cluster. Its step then
     * keeps this rank's rows up to date, and may wait if there are other ranks. */
    scene_arrays (*arrays)(void *state);

    /* Optional: takes over when there is an --input and an --output. Returns true if it did. */
    bool (*filter)(const scene_setup *setup, const char *output, uint32_t width, uint32_t height,
                   uint64_t max_frames);
} scene;

#define MODULE(name) extern const scene name##_scene;
#include "scenes.list"
#undef MODULE

scene_scale scene_scale_of(const wpl_device_info *info);

/* The scene's kernel, from the shader folder and reloaded on change if there is one.
 * A failure goes to the setup's stream. */
wpl_kernel *scene_kernel(const scene_setup *setup, const wpl_embedded_kernel *code,
                         const wpl_arg *constants, size_t constant_count);

/* A camera that the left button turns around a point, and the wheel moves in and out. Y is up. */
typedef struct orbit {
    float target[3];
    float yaw, pitch, distance, min_pitch;
} orbit;

/* As Camera in scene.glsl: the columns of a mat4, for wpl_values. */
typedef struct camera {
    float right[4], up[4], forward[4], eye[4];
} camera;

camera orbit_update(orbit *view, const scene_frame *frame);

#endif
