/* A Y4M stream is read to its end or to an error, in frames within the limits. */
#include "input.h"

#include "io/y4m_read.h"

#include <stdlib.h>

static size_t frame_size(const y4m_reader *reader) {
    const uint32_t *size = reader->size, *step = reader->planes.step;
    const size_t coarse = (size_t)((size[0] - 1) / step[0] + 1) * ((size[1] - 1) / step[1] + 1);
    return (size_t)size[0] * size[1] + (reader->planes.planes - 1) * coarse;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    y4m_reader reader;
    if (fuzz_accepted(y4m_open(&reader, fuzz_file("a.y4m", data, size)))) {
        fuzz_require(frame_size(&reader) - 1 < (size_t)3 * Y4M_MAX_SIDE * Y4M_MAX_SIDE &&
                         reader.frames_per_second > 0 && !strchr(reader.tags, '\n'),
                     "a header that can be played and written again");
        const size_t wanted = frame_size(&reader) < size ? frame_size(&reader) : size;
        void *samples = malloc(wanted + 1);
        for (bool ended; fuzz_accepted(y4m_begin_frame(&reader, &ended)) && !ended;)
            if (!fuzz_accepted(y4m_read_plane(&reader, samples, wanted))) break;
        free(samples);
    }
    y4m_close(&reader);
    return 0;
}
