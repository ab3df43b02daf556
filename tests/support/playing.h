/* Runs a demo's frames on the fixture's device, for a test to look at its state or its pixels. */
#ifndef TESTS_PLAYING_H
#define TESTS_PLAYING_H

#include "gpu.h"

#include "viewer/player.h"

/* End with player_close. `size` 0 is the scene's default. */
void playing_open(player *play, const scene *demo, uint32_t size, uint32_t width, uint32_t height);

/* Each frame is 1/60 s. Input set in play->frame goes to the first. */
void playing_run(player *play, uint32_t frames);

/* The share of pixels with a channel more than `tolerance` apart. */
double pixels_differ(const uint8_t *a, const uint8_t *b, size_t count, int tolerance);

#endif
