#include "filter.h"

#include "conveyor.h"
#include "io/y4m_write.h"

#include <inttypes.h>
#include <omp.h>
#include <stdlib.h>

static enhancer enhancer_for(const scene_setup *setup, frame_layout from, const uint32_t size[2]) {
    enhancer work = enhancer_create(setup);
    work.from = from;
    work.to = size[0] ? frame_layout_of(from.sampled, size[0], size[1]) : from;
    return work;
}

static wpl_result filter_picture(const scene_setup *setup, const char *output,
                                 const uint32_t size[2]) {
    frame_layout layout;
    uint8_t *frame = NULL;
    if (frame_load_picture(setup->input, &layout, &frame) != WPL_OK) return wpl_last_result();
    const enhancer work = enhancer_for(setup, layout, size);
    wpl_buffer *from =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = layout.bytes, .data = frame});
    free(frame);
    wpl_buffer *to =
        wpl_buffer_create(setup->device, &(wpl_buffer_desc){.size = work.to.bytes, .mapped = true});
    enhancer_record(&work, setup->stream, from, to);
    if (wpl_wait(setup->stream) != WPL_OK) return wpl_last_result();
    return frame_save_picture(output, &work.to, wpl_buffer_map(to));
}

static uint64_t common_divisor(uint64_t a, uint64_t b) { return b ? common_divisor(b, a % b) : a; }

/* Pixels change their shape so that the picture keeps its own. */
static void write_header(FILE *file, const y4m_reader *reader, const uint32_t size[2]) {
    uint64_t wide = (uint64_t)reader->aspect[0] * reader->size[0] * size[1];
    uint64_t high = (uint64_t)reader->aspect[1] * reader->size[1] * size[0];
    const uint64_t divisor = wide && high ? common_divisor(wide, high) : UINT64_MAX;
    wide /= divisor;
    high /= divisor;
    for (; wide > INT32_MAX || high > INT32_MAX; high /= 2) wide /= 2;
    char tags[Y4M_MAX_LINE + 64];
    snprintf(tags, sizeof tags, "A%" PRIu64 ":%" PRIu64 "%s", wide, high, reader->tags);
    y4m_write_header(file, size[0], size[1], tags);
}

static wpl_result write_failure(int error) {
    return wpl_fail(WPL_ERROR_FILE, "cannot write the video: %s", strerror(error));
}

/* The frames before a damaged one still go out. Reading and writing have a thread each, so that
 * the programs at the far ends of two pipes do not take turns. */
static wpl_result pump(conveyor *belt, y4m_reader *reader, FILE *file, uint64_t max_frames) {
    wpl_result reading = WPL_OK;
    for (bool ended = false; !ended || belt->received < belt->sent;) {
        const bool due = ended || conveyor_is_full(belt);
        const uint8_t *finished = due ? conveyor_receive(belt) : NULL;
        if (due && !finished) return wpl_last_result();
        int write_error = 0;
        uint8_t *input = ended ? NULL : conveyor_input(belt);
#pragma omp parallel num_threads(2)
        {
            const int thread = omp_get_thread_num();
            if (finished && thread == omp_get_num_threads() - 1)
                write_error = frame_write(file, &belt->work->to, finished);
            if (input && thread == 0)
                reading = frame_read(reader, &belt->work->from, input, &ended);
        }
        if (write_error) return write_failure(write_error);
        ended = ended || reading != WPL_OK;
        if (!ended && conveyor_send(belt) != WPL_OK) return wpl_last_result();
        ended = ended || belt->sent == max_frames;
    }
    return reading;
}

static wpl_result filter_stream(const scene_setup *setup, y4m_reader *reader, const char *output,
                                const uint32_t size[2], uint64_t max_frames) {
    const enhancer work = enhancer_for(
        setup, frame_layout_of(reader->planes, reader->size[0], reader->size[1]), size);
    conveyor belt;
    if (conveyor_open(&belt, setup->device, &work) != WPL_OK) return wpl_last_result();
    output_set outputs = {0};
    FILE *file = y4m_open_output(&outputs, output);
    if (file) write_header(file, reader, work.to.planes[0].size);
    return output_finish(&outputs,
                         file ? pump(&belt, reader, file, max_frames) : wpl_last_result());
}

bool video_filter(const scene_setup *setup, const char *output, uint32_t width, uint32_t height,
                  uint64_t max_frames) {
    const uint32_t size[] = {width, height};
    const bool streams = video_is_stream(setup->input);
    if (streams != y4m_is_path(output)) return false;
    y4m_reader reader = {0};
    wpl_result result =
        streams ? y4m_open(&reader, setup->input) : filter_picture(setup, output, size);
    if (streams && result == WPL_OK)
        result = filter_stream(setup, &reader, output, size, max_frames);
    y4m_close(&reader);
    if (result != WPL_OK) wpl_stream_fail(setup->stream, result, "%s", wpl_last_error());
    return true;
}

bool video_is_stream(const char *path) {
    return file_kind_of(path) != FILE_PNG && file_kind_of(path) != FILE_JPEG;
}
