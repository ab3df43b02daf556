#version 450
// Adds 1 to each byte of a picture, so that the result tells how often it ran.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0, rgba8) uniform image2D picture;

void main() {
    const ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    const uvec4 bytes = uvec4(round(imageLoad(picture, at) * 255));
    imageStore(picture, at, vec4((bytes + 1) % 256) / 255);
}
