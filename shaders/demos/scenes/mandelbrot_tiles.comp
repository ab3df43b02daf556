#version 450
// Mariani and Silver's subdivision. The set and each band around it are connected, so a tile whose
// whole border escapes at one count holds nothing else and is filled. Any other tile queues its
// parts for the next level, down to the smallest, which is computed pixel by pixel.
#extension GL_GOOGLE_include_directive : require

const int GROUP_SIZE = 64, SPLIT = 4, SMALLEST = 16, LARGEST = 256, BLOCK = 8;
layout(local_size_x = GROUP_SIZE) in;

#define WPL_WORK_ITEM ivec2
#define WPL_WORK_BINDING 2
#include "mandelbrot_escape.glsl"
#include "warpline/work_queue.glsl"

layout(binding = 0) writeonly buffer Times { float escape_times[]; };

// Clockwise from the top left. The right and bottom sides lie on the next tiles' first pixels.
shared float border[4 * LARGEST + 1];
shared bool mixed;

int lane() { return int(gl_LocalInvocationIndex); }

// A tile's outline is shown by a negative time.
void store(ivec2 tile, ivec2 within, float time) {
    const ivec2 pixel = tile + within;
    if (all(lessThan(pixel, size)))
        escape_times[pixel.y * size.x + pixel.x] =
            show_tiles && min(within.x, within.y) == 0 ? -time : time;
}

void trace_border(ivec2 tile, int side) {
    for (int i = lane(); i < 4 * side; i += GROUP_SIZE) {
        const ivec2 within = ivec2(min(i, side) - clamp(i - 2 * side, 0, side),
                                   clamp(i - side, 0, side) - max(i - 3 * side, 0));
        border[i] = escape_time(tile + within);
    }
    if (lane() == 0) {
        border[4 * side] = border[0];
        // A band around the whole set passes for a plain one.
        const bool holds_set = orbit_length == 0 &&
                               all(lessThanEqual(point_at(tile) * point_at(tile + side), vec2(0)));
        mixed = holds_set && border[0] < iterations;
    }
    barrier();
    for (int i = lane(); i < 4 * side; i += GROUP_SIZE)
        if (floor(border[i]) != floor(border[0])) mixed = true;
    barrier();
}

// The fractions come from a Coons patch, which meets all four sides without a seam.
void fill(ivec2 tile, int side) {
    const int across = min(side, GROUP_SIZE);
    const float whole = floor(border[0]);
    for (int x = lane() % across; x < side; x += across) {
        const float u = float(x) / side;
        const float top = border[x] - mix(border[0], border[side], u);
        const float bottom = border[3 * side - x] - mix(border[3 * side], border[2 * side], u);
        for (int y = lane() / across; y < side; y += GROUP_SIZE / across) {
            const float time =
                mix(border[4 * side - y], border[side + y], u) + mix(top, bottom, float(y) / side);
            store(tile, ivec2(x, y), clamp(time, whole, whole + MOST_FRACTION));
        }
    }
}

void compute_pixels(ivec2 tile) {
    for (int y = lane() / BLOCK; y < SMALLEST; y += BLOCK)
        for (int x = lane() % BLOCK; x < SMALLEST; x += BLOCK)
            store(tile, ivec2(x, y), escape_time(tile + ivec2(x, y)));
}

void queue_parts(ivec2 tile, ivec2 parts, int side) {
    for (int i = lane(); i < parts.x * parts.y; i += GROUP_SIZE) {
        const ivec2 part = tile + side * ivec2(i % parts.x, i / parts.x);
        if (all(lessThan(part, size))) wpl_work_append(part);
    }
}

void main() {
    if (wpl_group_index() >= wpl_work_count()) return;
    if (wpl_work_level() == 0) { // the one first item stands for the picture
        queue_parts(ivec2(0), (size + root_size - 1) / root_size, root_size);
        return;
    }
    const ivec2 tile = wpl_work_item(wpl_group_index());
    const int side = root_size >> findMSB(SPLIT) * (wpl_work_level() - 1);
    trace_border(tile, side);
    if (!mixed)
        fill(tile, side);
    else if (side == SMALLEST)
        compute_pixels(tile);
    else
        queue_parts(tile, ivec2(SPLIT), side / SPLIT);
}
