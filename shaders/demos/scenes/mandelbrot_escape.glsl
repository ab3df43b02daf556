// How long a point takes to escape: the whole part counts iterations, and the fraction says how
// narrowly it missed escaping one sooner. A point that stays gives `iterations`.
//
// Deep in, floats cannot tell neighbouring points apart, but they can hold a point's small
// difference from one reference orbit that the host has traced in double precision. When the
// difference outgrows the point, it starts over from the orbit's beginning.

#ifdef VULKAN
layout(binding = 1) readonly buffer Orbit { vec2 orbit[]; };
layout(push_constant) uniform View {
    vec2 corner; // of the picture: in the plane, or from the reference point if there is an orbit
    ivec2 size;
    float spacing;
    int iterations, orbit_length, root_size;
    bool show_tiles;
};
vec2 reference(int i) { return orbit[i]; }
#else
uniform sampler2D orbit;
uniform vec2 corner;
uniform float spacing;
uniform int iterations, orbit_length;
vec2 reference(int i) {
    vec4 two = texelFetch(orbit, ivec2(i / 2 % ROW_TEXELS, i / 2 / ROW_TEXELS), 0);
    return i % 2 == 0 ? two.xy : two.zw;
}
#endif

const float ESCAPED = 256.0; // the squared radius: wide, for a smooth fraction
const float BOUNDED = 2.0, MOST_FRACTION = 0.998;

vec2 point_at(ivec2 pixel) { return corner + spacing * vec2(pixel.x, -pixel.y); }

vec2 times(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

vec2 advance(vec2 z, vec2 c) { return vec2(z.x * z.x + (c.x - z.y * z.y), 2.0 * z.x * z.y + c.y); }

float escape_time(ivec2 pixel) {
    vec2 c = point_at(pixel), z = vec2(0);
    int count = 0;
    if (orbit_length == 0) {
        // Four steps to a test while that does not overshoot, which nearly halves the work.
        for (int last = dot(c, c) < ESCAPED ? iterations - 4 : -1; count <= last; count += 4) {
            vec2 ahead = advance(advance(advance(advance(z, c), c), c), c);
            if (max(abs(ahead.x), abs(ahead.y)) > BOUNDED) break;
            z = ahead;
        }
        for (; count < iterations && dot(z, z) < ESCAPED; count++) z = advance(z, c);
    } else {
        vec2 apart = vec2(0), guide = vec2(0);
        for (int place = 0; count < iterations && dot(z, z) < ESCAPED; count++) {
            apart = times(guide + z, apart) + c;
            guide = reference(++place);
            z = guide + apart;
            if (dot(z, z) < dot(apart, apart) || place == orbit_length - 1) {
                apart = z;
                guide = vec2(0);
                place = 0;
            }
        }
    }
    if (count == iterations) return float(count);
    return float(count) + clamp(1.0 - log2(log2(dot(z, z)) / log2(ESCAPED)), 0.0, MOST_FRACTION);
}

#ifndef VULKAN
vec4 gather(ivec2 at) {
    vec4 four;
    for (int i = 0; i < 4; i++) four[i] = escape_time(ivec2(4 * at.x + i, at.y));
    return four;
}
#endif
