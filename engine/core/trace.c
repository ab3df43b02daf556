#include "trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { HOST_PROCESS = 1, GPU_PROCESS = 2 };

/* The length of the well-formed UTF-8 character at `text`, or 0. */
static size_t character_length(const unsigned char *text) {
    if (text[0] < 0x80) return 1;
    const size_t length = text[0] >= 0xF0 ? 4 : text[0] >= 0xE0 ? 3 : 2;
    uint32_t code = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool is_scalar = code >= least[length] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11;
    return text[0] >= 0xC0 && text[0] < 0xF8 && is_scalar ? length : 0;
}

/* Labels are users' text, and may have been cut short inside a character. */
static void write_text(FILE *file, const char *text) {
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        const size_t length = character_length(next);
        if (length == 0 || *next < ' ' || *next == '"' || *next == '\\')
            fprintf(file, "\\u%04x", length ? *next : 0xFFFDU);
        else
            fwrite(next, 1, length, file);
        next += WPL_MAX(length, 1);
    }
}

static void write_name(FILE *file, const char *of, int process, size_t track, const char *name) {
    fprintf(file, "{\"ph\":\"M\",\"name\":\"%s_name\",\"pid\":%d,\"tid\":%zu,\"args\":{\"name\":\"",
            of, process, track);
    write_text(file, name);
    fputs("\"}}", file);
}

/* In whole nanoseconds, since %f would follow the host's locale. */
static void write_microseconds(FILE *file, const char *key, double seconds) {
    const uint64_t nanoseconds = (uint64_t)(WPL_MAX(seconds, 0) * 1e9);
    fprintf(file, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000,
            (unsigned)(nanoseconds % 1000));
}

static void write_span(const wpl_trace *trace, int process, size_t track, const char *name,
                       const char *detail, double start, double end) {
    fprintf(trace->file, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%zu,\"name\":\"", process, track);
    write_text(trace->file, name);
    if (detail) fputc(' ', trace->file);
    if (detail) write_text(trace->file, detail);
    fputc('"', trace->file);
    write_microseconds(trace->file, "ts", start - trace->origin);
    write_microseconds(trace->file, "dur", end - start);
    fputc('}', trace->file);
}

wpl_result wpl_trace_open(wpl_trace *trace, const char *path, const char *device_name) {
    *trace = (wpl_trace){.file = wpl_open_file(path, "wb"), .origin = wpl_now()};
    if (!trace->file)
        return wpl_fail(WPL_ERROR_FILE, "cannot write the trace '%s': %s", path, strerror(errno));
    fputs("[", trace->file);
    write_name(trace->file, "process", HOST_PROCESS, 0, "host");
    fputs(",\n", trace->file);
    write_name(trace->file, "process", GPU_PROCESS, 0, device_name);
    return WPL_OK;
}

void wpl_trace_close(wpl_trace *trace) {
    if (!trace->file) return;
    fputs("]\n", trace->file);
    fclose(trace->file);
    free(trace->threads.items);
}

void wpl_trace_gpu(wpl_trace *trace, uint32_t track, const char *track_name, const char *name,
                   double start, double end) {
    if (!trace->file) return;
    if (!(trace->named_tracks >> track & 1)) {
        trace->named_tracks |= (uint64_t)1 << track;
        fputs(",\n", trace->file);
        write_name(trace->file, "thread", GPU_PROCESS, track + 1, track_name);
    }
    write_span(trace, GPU_PROCESS, track + 1, name, NULL, start, end);
}

void wpl_trace_host(wpl_trace *trace, const char *call, const char *detail, double start,
                    double end) {
    static _Thread_local char this_thread; /* its address tells threads apart */
    if (!trace->file) return;
    size_t track = 0;
    while (track < trace->threads.count && trace->threads.items[track] != &this_thread) track++;
    if (track == trace->threads.count && WPL_RESERVE(trace->threads, 1) == WPL_OK)
        trace->threads.items[trace->threads.count++] = &this_thread;
    write_span(trace, HOST_PROCESS, track + 1, call, detail, start, end);
}
