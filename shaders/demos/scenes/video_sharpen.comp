// An unsharp mask, and the rounding back to bytes. An invocation makes the four bytes of a word.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "video_plane.glsl"
#include "warpline/grid.glsl"

layout(local_size_x = 128) in;
layout(binding = 1) writeonly buffer Result { uint result[]; };
layout(push_constant) uniform Settings {
    ivec2 size;
    float amount;
};

// Staying within the neighbours' range keeps halos away.
float sharpened(ivec2 place) {
    const float centre = sample_at(place, size);
    float blurred = 0, low = centre, high = centre;
    [[unroll]] for (int y = -1; y <= 1; y++) {
        [[unroll]] for (int x = -1; x <= 1; x++) {
            const float value = sample_at(place + ivec2(x, y), size);
            blurred += value * ((2 - abs(x)) * (2 - abs(y)) / 16.0);
            low = min(low, value);
            high = max(high, value);
        }
    }
    return clamp(centre + amount * (centre - blurred), low, high);
}

void main() {
    const int first = 4 * int(wpl_thread_index());
    if (first >= size.x * size.y) return;
    ivec2 place = ivec2(first % size.x, first / size.x);
    vec4 values;
    [[unroll]] for (int k = 0; k < 4; k++) {
        values[k] = sharpened(place);
        place = place.x + 1 < size.x ? place + ivec2(1, 0) : ivec2(0, place.y + 1);
    }
    result[first / 4] = packUnorm4x8(values / 255);
}
