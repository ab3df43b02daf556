/* Writing YUV4MPEG2, the raw video that ffmpeg and most players take through a pipe. */
#ifndef IO_Y4M_WRITE_H
#define IO_Y4M_WRITE_H

#include "output.h"

/* Whether the path is "-" or ends in .y4m, in either case. */
bool y4m_is_path(const char *path);

/* Standard output for "-", and else a draft in `outputs`. NULL with the error set. */
FILE *y4m_open_output(output_set *outputs, const char *path);

/* `tags` are the header's fields after the size, such as "F60:1 Ip C420jpeg". */
void y4m_write_header(FILE *file, uint32_t width, uint32_t height, const char *tags);

/* The bytes of an 8-bit 4:2:0 frame. */
size_t y4m_frame_size(uint32_t width, uint32_t height);

wpl_result y4m_write_frame(FILE *file, const uint8_t *planes, size_t size);

/* To limited-range BT.601, which is what players take an untagged stream for. */
void y4m_from_rgba(const uint8_t *pixels, uint32_t width, uint32_t height, uint8_t *planes);

#endif
