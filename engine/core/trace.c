#include "trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { HOST_PROCESS = 1, GPU_PROCESS = 2, MAX_UNWRITTEN = 16384 };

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

void wpl_trace_write(wpl_trace *trace) {
    for (size_t i = 0; i < trace->unwritten.count; i++) {
        const wpl_trace_span *span = &trace->unwritten.items[i];
        fprintf(trace->file, ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%zu,\"name\":\"%s%s",
                span->call ? HOST_PROCESS : GPU_PROCESS, span->track + 1,
                span->call ? span->call : "", span->call && span->name[0] ? " " : "");
        write_text(trace->file, span->name);
        fputc('"', trace->file);
        write_microseconds(trace->file, "ts", span->start - trace->origin);
        write_microseconds(trace->file, "dur", span->end - span->start);
        fputc('}', trace->file);
    }
    trace->unwritten.count = 0;
}

static void add_span(wpl_trace *trace, const char *call, const char *name, size_t track,
                     double start, double end) {
    if (trace->unwritten.count == MAX_UNWRITTEN) wpl_trace_write(trace);
    if (WPL_RESERVE(trace->unwritten, 1) != WPL_OK) return;
    wpl_trace_span *span = &trace->unwritten.items[trace->unwritten.count++];
    *span = (wpl_trace_span){call, "", track, start, end};
    if (name) strncat(span->name, name, sizeof span->name - 1);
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
    wpl_trace_write(trace);
    fputs("]\n", trace->file);
    fclose(trace->file);
    free(trace->threads.items);
    free(trace->unwritten.items);
}

void wpl_trace_name_track(wpl_trace *trace, size_t track, const char *name) {
    fputs(",\n", trace->file);
    write_name(trace->file, "thread", GPU_PROCESS, track + 1, name);
}

void wpl_trace_gpu(wpl_trace *trace, size_t track, const char *name, double start, double end) {
    if (trace->file) add_span(trace, NULL, name, track, start, end);
}

void wpl_trace_host(wpl_trace *trace, const char *call, const char *detail, double start,
                    double end) {
    static _Thread_local char this_thread; /* its address tells threads apart */
    if (!trace->file) return;
    size_t track = 0;
    while (track < trace->threads.count && trace->threads.items[track] != &this_thread) track++;
    if (track == trace->threads.count && WPL_RESERVE(trace->threads, 1) == WPL_OK)
        trace->threads.items[trace->threads.count++] = &this_thread;
    add_span(trace, call, detail, track, start, end);
}
