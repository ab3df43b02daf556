/* An idle GPU lowers its clocks, to a sixth on an H100, and takes half a second of work to raise
 * them. Whatever times a GPU calls this first, and again after any long pause. */
#ifndef CLI_WARM_UP_H
#define CLI_WARM_UP_H

#include <warpline/warpline.h>

/* Keeps the GPU busy until it is as fast as it has been seen to be. Quick if it already is.
 * For one GPU and one thread. */
void warm_up_gpu(wpl_stream *stream);

#endif
