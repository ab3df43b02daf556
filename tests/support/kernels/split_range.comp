#version 450
// Halves ranges until each has one word, which it then marks with the level that reached it.
layout(local_size_x = 64) in;
#define WPL_WORK_ITEM uvec2
#define WPL_WORK_BINDING 1
#include "warpline/work_queue.glsl"
layout(binding = 0) buffer Words { uint words[]; };

void main() {
    if (wpl_thread_index() >= wpl_work_count()) return;
    const uvec2 range = wpl_work_item(wpl_thread_index());
    const uint middle = (range.x + range.y) / 2;
    if (middle == range.x) {
        words[range.x] += 1 + wpl_work_level();
        return;
    }
    wpl_work_append(uvec2(range.x, middle));
    wpl_work_append(uvec2(middle, range.y));
}
