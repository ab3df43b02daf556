#include "example.h"

#include <popt.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

/* The most that one plain launch of 128-thread groups covers on every device. */
enum { MAX_COUNT = 65535 * 128 };

example_options example_parse(int argc, const char **argv, uint32_t default_count) {
    static char *screenshot;
    int count = (int)default_count, frames = 0, headless = 0, validate = 0;
    float step = 1.0F / 60;
    const struct poptOption options[] = {
        {"count", 0, POPT_ARG_INT | POPT_ARGFLAG_SHOW_DEFAULT, &count, 0, "things to draw", "N"},
        {"frames", 0, POPT_ARG_INT, &frames, 0, "stop after this many frames", "N"},
        {"step", 0, POPT_ARG_FLOAT, &step, 0, "simulated time a frame", "SECONDS"},
        {"screenshot", 0, POPT_ARG_STRING, &screenshot, 0, "save the last frame", "FILE.png"},
        {"headless", 0, POPT_ARG_NONE, &headless, 0, "show no window; needs --frames", NULL},
        {"validate", 0, POPT_ARG_NONE, &validate, 0, "run under the validation layer", NULL},
        POPT_AUTOHELP POPT_TABLEEND};
    poptContext context = poptGetContext(NULL, argc, argv, options, 0);
    const int parsed = poptGetNextOpt(context);
    if (parsed < -1)
        fprintf(stderr, "%s: %s\n", poptBadOption(context, 0), poptStrerror(parsed));
    else if (poptPeekArg(context))
        fprintf(stderr, "%s: unknown operand; see --help\n", poptPeekArg(context));
    else if (count < 1 || count > MAX_COUNT)
        fprintf(stderr, "--count must be from 1 to %d\n", MAX_COUNT);
    else if (frames < 0 || (headless && frames == 0))
        fprintf(stderr, "--frames must be positive, and --headless needs it\n");
    else {
        poptFreeContext(context);
        return (example_options){(uint32_t)count, (uint64_t)frames, step,
                                 headless,        validate,         screenshot};
    }
    exit(2);
}

wpl_result example_save(const char *path, uint8_t *texels, uint32_t width, uint32_t height,
                        bool bottom_up) {
    if (!texels) return wpl_last_result();
    stbi_flip_vertically_on_write(bottom_up);
    stbi_write_force_png_filter = 0; /* quicker than trying all five on each row */
    const bool written = stbi_write_png(path, (int)width, (int)height, 4, texels, 0);
    free(texels);
    return written ? WPL_OK : wpl_fail(WPL_ERROR_FILE, "cannot write %s", path);
}

int example_exit_status(bool fine) {
    if (!fine) fprintf(stderr, "%s\n", wpl_last_error());
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
