// What comes before the items of a work queue's level.
#ifndef WARPLINE_WORK_QUEUE_HEADER_GLSL
#define WARPLINE_WORK_QUEUE_HEADER_GLSL

struct WplLevelHeader {
    uint groups[3]; // the level's indirect launch
    uint count, capacity, level;
    uint wrapped; // the count has passed 2^32
    uint padding;
};

#endif
