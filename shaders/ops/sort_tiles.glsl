// The tiles of a radix sort. Each segment is tiled from its own start, and has its own digits'
// starts. Tiles are numbered with room for a short one at the end of each segment.
#include "sort_segments.glsl"

layout(constant_id = 7) const bool SEGMENTED = false;

struct Span {
    uint segment, first_tile;
    uint begin, end; // of its keys
};

// The segment to which a tile's number belongs.
Span find_span(uint tile) {
    uint index = 0;
    for (uint step = 1u << findMSB(job.segment_count); step > 0; step /= 2) {
        uint next = index + step;
        if (next < job.segment_count && segment(next).begin / TILE + next <= tile) index = next;
    }
    Range range = segment(index);
    uint first_tile = range.begin / TILE + index;
    if (tile < first_tile || state.offsets_descend) return Span(0, tile, 0, 0);
    return Span(index, first_tile, range.begin, range.begin + range.size);
}

shared Span found_span;

Span span() { return SEGMENTED ? found_span : Span(0, 0, 0, key_count()); }

// From here on, tiles are counted within the span.
uint tile_start(uint tile) { return span().begin + tile * TILE; }

uint look_back_word(uint tile, uint digit) {
    return (SEGMENTED ? job.look_back_at : 0) + (span().first_tile + tile) * DIGITS + digit;
}

uint segment_start_word(uint pass_digit) {
    return job.starts_at + span().segment * PASSES * DIGITS + pass_digit;
}
