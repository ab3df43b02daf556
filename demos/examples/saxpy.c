/* y = a x + y on the GPU. The build compiles shaders/examples/saxpy.comp into saxpy_kernel. */
#include "saxpy.comp.h"

#include <stdio.h>
#include <warpline/warpline.h>

int main(void) {
    float x[] = {1, 2, 3, 4}, y[] = {10, 20, 30, 40};

    wpl_device *gpu = wpl_device_open(NULL);
    wpl_stream *stream = wpl_device_stream(gpu);
    wpl_kernel *saxpy = wpl_kernel_create(gpu, &(wpl_kernel_desc){.embedded = &saxpy_kernel});
    wpl_buffer *gpu_x = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = sizeof x, .data = x});
    wpl_buffer *gpu_y = wpl_buffer_create(gpu, &(wpl_buffer_desc){.size = sizeof y, .data = y});

    WPL_LAUNCH(stream, saxpy, wpl_threads(WPL_COUNT(y)), wpl_f32("a", 2), wpl_buf("x", gpu_x),
               wpl_buf("y", gpu_y));

    /* The first error, wherever it was, comes out here. */
    const bool failed = wpl_read(stream, gpu_y, 0, y, sizeof y) != WPL_OK;
    if (failed)
        fprintf(stderr, "%s\n", wpl_last_error());
    else
        printf("%g %g %g %g\n", y[0], y[1], y[2], y[3]);
    wpl_device_close(gpu);
    return failed;
}
