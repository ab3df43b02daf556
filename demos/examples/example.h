/* The command line and the screenshots of the windowed examples. */
#ifndef EXAMPLES_EXAMPLE_H
#define EXAMPLES_EXAMPLE_H

#include <warpline/warpline.h>

enum { EXAMPLE_WIDTH = 960, EXAMPLE_HEIGHT = 540 };

typedef struct example_options {
    uint32_t count;  /* of particles, sprites or shapes */
    uint64_t frames; /* 0: until the window is closed */
    float step;      /* simulated seconds a frame */
    bool headless, validate;
    const char *screenshot; /* of the last frame, or NULL */
} example_options;

/* Exits with status 2 on wrong usage. */
example_options example_parse(int argc, const char **argv, uint32_t default_count);

/* Writes RGBA8 texels as a PNG file and frees them. NULL texels are the failure of their maker. */
wpl_result example_save(const char *path, uint8_t *texels, uint32_t width, uint32_t height,
                        bool bottom_up);

/* Prints wpl_last_error() unless all went well, and returns the exit status. */
int example_exit_status(bool fine);

#endif
