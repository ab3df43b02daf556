/* Reading YUV4MPEG2: progressive frames of 8 bits, in 4:2:0, 4:2:2, 4:4:4 or grey. */
#ifndef IO_Y4M_READ_H
#define IO_Y4M_READ_H

#include <warpline/warpline.h>

#include <stdio.h>

enum { Y4M_MAX_SIDE = 16384, Y4M_MAX_LINE = 1024 };

/* How the planes of a picture sample it. Those after the first may be coarser. */
typedef struct sampling {
    uint32_t planes;
    uint32_t step[2]; /* pixels to a coarse sample, across and down */
    bool cosited[2];  /* a coarse sample lies on its first pixel, not amid them */
} sampling;

typedef struct y4m_reader {
    FILE *file;
    const char *name;
    uint32_t size[2];
    sampling planes;
    double frames_per_second;
    uint32_t aspect[2];      /* of a pixel; 0:0 if unknown */
    char tags[Y4M_MAX_LINE]; /* the header's fields but W, H and A, each after a space */
    uint64_t frames;         /* begun so far */
} y4m_reader;

/* Reads the header; "-" is standard input. Close the reader even if this fails. */
wpl_result y4m_open(y4m_reader *reader, const char *path);
void y4m_close(y4m_reader *reader);

/* Reads the line before a frame, or finds that the stream has ended cleanly. */
wpl_result y4m_begin_frame(y4m_reader *reader, bool *ended);
wpl_result y4m_read_plane(y4m_reader *reader, void *samples, size_t size);

#endif
