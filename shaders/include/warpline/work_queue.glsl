// The kernel's side of wpl_run_work. Before including this, define
//   WPL_WORK_ITEM     the type of an item
//   WPL_WORK_BINDING  the first of two free bindings in set 0
//
// With one item an invocation, its index is wpl_thread_index(); with one a workgroup, it is
// wpl_group_index(). Compare it with wpl_work_count(): the launch is rounded up.
#ifndef WARPLINE_WORK_QUEUE_GLSL
#define WARPLINE_WORK_QUEUE_GLSL

#include "grid.glsl"
#include "work_queue_header.glsl"

layout(std430, binding = WPL_WORK_BINDING) readonly buffer WplThisLevel {
    WplLevelHeader header;
    WPL_WORK_ITEM items[];
}
wpl_this_level;

layout(std430, binding = WPL_WORK_BINDING + 1) buffer WplNextLevel {
    WplLevelHeader header;
    WPL_WORK_ITEM items[];
}
wpl_next_level;

uint wpl_work_level() { return wpl_this_level.header.level; }

uint wpl_work_count() { return wpl_this_level.header.count; }

WPL_WORK_ITEM wpl_work_item(uint index) { return wpl_this_level.items[index]; }

// Makes room for several items with one atomic, and gives the first place for wpl_work_put.
uint wpl_work_reserve(uint count) {
    const uint first = atomicAdd(wpl_next_level.header.count, count);
    if (first + count < first) atomicOr(wpl_next_level.header.wrapped, 1u);
    return first;
}

// A place past the capacity stores nothing, and the host gets an error.
void wpl_work_put(uint place, WPL_WORK_ITEM item) {
    if (place < wpl_this_level.header.capacity) wpl_next_level.items[place] = item;
}

void wpl_work_append(WPL_WORK_ITEM item) { wpl_work_put(wpl_work_reserve(1), item); }

#endif
