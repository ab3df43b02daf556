#version 450
// The scene's pixels, stretched over the window, with the overlay's text on a dark panel.
layout(binding = 0) readonly buffer Pixels { uint pixels[]; };
layout(binding = 1) readonly buffer Ink { uint ink[]; };
layout(push_constant) uniform View {
    ivec2 size, window, panel;
    int text_scale;
};
layout(location = 0) out vec4 colour;

const int OVERLAY_WIDTH = 256, PANEL_MARGIN = 5;
const float PANEL_SHADE = 0.35;

vec3 pixel_at(ivec2 at) {
    at = clamp(at, ivec2(0), size - 1);
    return unpackUnorm4x8(pixels[at.y * size.x + at.x]).rgb;
}

void main() {
    const vec2 place = gl_FragCoord.xy * size / window - 0.5, share = fract(place);
    const ivec2 corner = ivec2(floor(place));
    vec3 seen = mix(mix(pixel_at(corner), pixel_at(corner + ivec2(1, 0)), share.x),
                    mix(pixel_at(corner + ivec2(0, 1)), pixel_at(corner + 1), share.x), share.y);

    const ivec2 texel = ivec2(gl_FragCoord.xy) / text_scale - PANEL_MARGIN;
    if (all(greaterThanEqual(texel, ivec2(0))) && all(lessThan(texel, panel))) {
        const int index = texel.y * OVERLAY_WIDTH + texel.x;
        seen = mix(seen * PANEL_SHADE, vec3(0.95), unpackUnorm4x8(ink[index / 4])[index % 4]);
    }
    colour = vec4(seen, 1);
}
