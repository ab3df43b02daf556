#version 450
// Escape times, a pixel to a thread. An orbit that has left never comes back, so the loop tests
// only once in a stride, and then takes the last stride again a step at a time.

layout(local_size_x = 8, local_size_y = 16) in;

layout(binding = 0) writeonly buffer Counts { float counts[]; };

layout(push_constant) uniform View {
    vec2 corner;
    float spacing;
    uint iterations, width, height;
};

const uint STRIDE = 16;

vec2 next(vec2 z, vec2 c) {
    return vec2(fma(z.x, z.x, fma(-z.y, z.y, c.x)), fma(2 * z.x, z.y, c.y));
}

bool inside(vec2 z) { return dot(z, z) <= 4; }

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (pixel.x >= width || pixel.y >= height) return;
    vec2 c = corner + spacing * vec2(pixel), z = vec2(0);
    uint count = 0;
    for (; count + STRIDE <= iterations; count += STRIDE) {
        vec2 ahead = z;
        for (uint i = 0; i < STRIDE; i++) ahead = next(ahead, c);
        if (!inside(ahead)) break;
        z = ahead;
    }
    for (; count < iterations && inside(z); count++) z = next(z, c);
    counts[pixel.y * width + pixel.x] = float(count);
}
