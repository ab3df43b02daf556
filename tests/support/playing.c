#include "playing.h"

#include <stdlib.h>

void playing_open(player *play, const scene *demo, uint32_t size, uint32_t width, uint32_t height) {
    assert_ok(player_open(play, &(player_options){.scene = demo, .setup = {.size = size}}, gpu));
    play->frame.stream = stream;
    play->frame.width = width;
    play->frame.height = height;
    play->frame.pixels = device_array(NULL, 4ULL * width * height);
}

void playing_run(player *play, uint32_t frames) {
    for (uint32_t i = 0; i < frames; i++) {
        play->frame.seconds = 1.0F / 60;
        assert_ok(player_record(play));
    }
    assert_ok(wpl_wait(stream));
}

double pixels_differ(const uint8_t *a, const uint8_t *b, size_t count, int tolerance) {
    size_t different = 0;
    for (size_t i = 0; i < 4 * count; i += 4)
        different += abs(a[i] - b[i]) > tolerance || abs(a[i + 1] - b[i + 1]) > tolerance ||
                     abs(a[i + 2] - b[i + 2]) > tolerance;
    return (double)different / (double)count;
}
