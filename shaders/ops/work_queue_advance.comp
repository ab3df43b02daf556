#version 450
// Between two levels of a work queue: sizes the launch of one, and empties the other.

#extension GL_GOOGLE_include_directive : require
#include "warpline/work_queue_header.glsl"

layout(local_size_x = 1) in;

layout(binding = 0) buffer Filled { WplLevelHeader filled; };
layout(binding = 1) writeonly buffer Emptied { WplLevelHeader emptied; };
layout(binding = 2) writeonly buffer Status { uint problem, problem_level, items, limit; }
status;

layout(push_constant) uniform Push {
    uint level, max_levels, capacity, items_per_group, first_count;
};

const uint OVERFLOW = 1, UNFINISHED = 2;
const uint MAX_GROUPS = 65535;

uint divide_up(uint value, uint divisor) { return value / divisor + uint(value % divisor != 0); }

void main() {
    uint count = level == 0 ? first_count : filled.wrapped != 0 ? ~0u : filled.count;
    if (count > capacity || (count > 0 && level == max_levels)) {
        status.problem = level == max_levels ? UNFINISHED : OVERFLOW;
        status.problem_level = level;
        status.items = count;
        status.limit = capacity;
        count = min(count, capacity);
    }
    const uint groups = divide_up(count, items_per_group);
    const uint rows = max(divide_up(groups, MAX_GROUPS), 1);
    filled = WplLevelHeader(uint[](divide_up(groups, rows), rows, 1), count, capacity, level, 0, 0);
    emptied = WplLevelHeader(uint[](0, 0, 0), 0, capacity, level + 1, 0, 0);
}
