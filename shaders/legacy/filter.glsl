// A separable filter (James and O'Rorke, "Real-Time Glow", 2004): one pass along the rows, and one
// along the columns. Four pixels of a row share a texel, so the first pass needs few fetches.

uniform sampler2D image;
uniform ivec2 size; // in pixels
uniform float weights[2 * RADIUS + 1];

#ifdef ALONG_ROWS

const int REACH = (RADIUS + 3) / 4; // in texels

vec4 clamped_texel(int x, int y) {
    int last = size.x - 1;
    vec4 pixels = texel(image, ivec2(clamp(x, 0, last >> 2), y));
    if (x < 0) return pixels.xxxx;
    return mix(pixels, vec4(lane(pixels, last & 3)), greaterThan(4 * x + LANES, ivec4(last)));
}

vec4 gather(ivec2 at) {
    vec4 sums = vec4(0.0);
    for (int x = -REACH; x <= REACH; x++) {
        vec4 pixels = clamped_texel(at.x + x, at.y);
        for (int pair = 0; pair < 16; pair++) {
            int from = pair >> 2, to = pair & 3, tap = RADIUS + 4 * x + from - to;
            if (tap >= 0 && tap <= 2 * RADIUS)
                sums[to] += weights[clamp(tap, 0, 2 * RADIUS)] * pixels[from];
        }
    }
    return sums;
}

#else

vec4 gather(ivec2 at) {
    vec4 sums = vec4(0.0);
    for (int tap = 0; tap <= 2 * RADIUS; tap++)
        sums += weights[tap] * texel(image, ivec2(at.x, clamp(at.y + tap - RADIUS, 0, size.y - 1)));
    return sums;
}

#endif
