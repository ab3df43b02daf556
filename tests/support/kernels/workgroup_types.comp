// Two uses of the workgroup library in one kernel: its defaults, and a struct.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 48) in;
#include "warpline/workgroup.glsl"

struct Span {
    int low, high;
};
#define WPL_PREFIX bounds
#define WPL_TYPE Span
#define WPL_COMBINE(a, b) Span(min(a.low, b.low), max(a.high, b.high))
#define WPL_IDENTITY Span(1000, -1000)
#define WPL_NO_SHUFFLE
#include "warpline/workgroup.glsl"

layout(binding = 0) writeonly buffer Results { float results[]; };

void main() {
    const int index = int(gl_LocalInvocationIndex);
    const Span span = bounds_reduce(Span(index - 7, index));
    results[index] = wpl_workgroup_inclusive_scan(0.5) + (span.high - span.low);
}
