// Resamples a plane along one axis with a Lanczos window (Duchon, "Lanczos Filtering in One and
// Two Dimensions", 1979). The weights come from a table, since every row or column shares them.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "video_plane.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(constant_id = 1) const int AXIS = 0;

// Row 0 is each result's first source index, and each further row holds one tap's weights.
layout(binding = 1) readonly buffer Table { float table[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Sizes {
    ivec2 source_size, size;
    int taps;
};

void main() {
    const ivec2 place = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(place, size))) return;
    ivec2 from = place;
    from[AXIS] = int(table[place[AXIS]]);
    float sum = 0;
    for (int tap = 1; tap <= taps; tap++, from[AXIS]++)
        sum += table[tap * size[AXIS] + place[AXIS]] * sample_at(from, source_size);
    result[place.y * size.x + place.x] = sum;
}
