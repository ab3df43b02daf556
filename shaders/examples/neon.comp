#version 450
// Keeps the left half of a picture, and turns the right half into its edges, by Sobel's operator.
layout(local_size_x = 16, local_size_y = 8) in;

layout(binding = 0, rgba8) uniform readonly image2D scene;
layout(binding = 1, rgba8) uniform writeonly image2D result;

const float GAIN = 0.4, FILL = 0.125;

vec3 at(ivec2 texel) { return imageLoad(scene, clamp(texel, ivec2(0), imageSize(scene) - 1)).rgb; }

vec3 slope(ivec2 texel, ivec2 along) {
    const ivec2 ahead = texel + along, behind = texel - along, across = along.yx;
    return at(ahead - across) + 2 * at(ahead) + at(ahead + across) - at(behind - across) -
           2 * at(behind) - at(behind + across);
}

void main() {
    const ivec2 texel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(result);
    if (any(greaterThanEqual(texel, size))) return;
    vec3 colour = at(texel);
    if (texel.x >= size.x / 2) {
        const vec3 dx = slope(texel, ivec2(1, 0)), dy = slope(texel, ivec2(0, 1));
        colour = FILL * colour + GAIN * sqrt(dx * dx + dy * dy);
    }
    imageStore(result, texel, vec4(colour, 1));
}
