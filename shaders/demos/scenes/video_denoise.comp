// A bilateral filter (Tomasi and Manduchi, "Bilateral Filtering for Gray and Color Images", 1998):
// the mean of the neighbours that are both near and alike, so that edges stay.
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#include "video_plane.glsl"

layout(local_size_x = 32, local_size_y = 4) in;
layout(binding = 1) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Settings {
    ivec2 size;
    float noise; // its standard deviation
};

const int RADIUS = 2;
const float REACH = 1.8;    // the deviation of the weights, in pixels
const float LIKENESS = 2.5; // and in units of the noise

void main() {
    const ivec2 place = ivec2(gl_GlobalInvocationID);
    if (any(greaterThanEqual(place, size))) return;
    const float centre = sample_at(place, size), per_level = 1 / (LIKENESS * noise);
    float sum = 0, weights = 0;
    [[unroll]] for (int y = -RADIUS; y <= RADIUS; y++) {
        [[unroll]] for (int x = -RADIUS; x <= RADIUS; x++) {
            const float value = sample_at(place + ivec2(x, y), size);
            const vec3 apart = vec3(vec2(x, y) / REACH, (value - centre) * per_level);
            const float weight = exp(-0.5 * dot(apart, apart));
            sum += weight * value;
            weights += weight;
        }
    }
    result[place.y * size.x + place.x] = sum / weights;
}
