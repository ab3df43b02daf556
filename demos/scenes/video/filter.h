/* `video` from a file or pipe to a file or pipe, with nothing drawn. */
#ifndef SCENES_VIDEO_FILTER_H
#define SCENES_VIDEO_FILTER_H

#include "viewer/scene.h"

/* The scene's `filter`: a stream to a stream, or a picture to a picture. A width of 0 keeps the
 * input's size. */
bool video_filter(const scene_setup *setup, const char *output, uint32_t width, uint32_t height,
                  uint64_t max_frames);

/* Any input but a .png or .jpg is read as Y4M, so that a named pipe may have any name. */
bool video_is_stream(const char *path);

#endif
