// Adds the strokes that the pens have made since the last frame. For both back ends.

const int PENS = 5; // as in heat.h

#ifdef VULKAN
layout(binding = 1) uniform Pens {
    vec4 strokes[PENS], inks[PENS];
    float kept;
};
#else
uniform vec4 strokes[PENS], inks[PENS]; // from and to; heat and width
uniform float kept;                     // the share of the old heat that stays
#endif

// The border stays at zero.
float painted(float heat, ivec2 at, ivec2 size) {
    if (any(equal(at, ivec2(0))) || any(greaterThanEqual(at, size - 1))) return 0.0;
    heat *= kept;
    for (int i = 0; i < PENS; i++) {
        vec2 from_start = vec2(at) - strokes[i].xy, along = strokes[i].zw - strokes[i].xy;
        float share = clamp(dot(from_start, along) / max(dot(along, along), 1e-6), 0.0, 1.0);
        vec2 miss = (from_start - share * along) / inks[i].y;
        heat += inks[i].x * exp(-0.5 * dot(miss, miss));
    }
    return heat;
}

#ifndef VULKAN
uniform sampler2D grid;
uniform ivec2 size;

vec4 gather(ivec2 at) {
    vec4 heat = texel(grid, at);
    for (int i = 0; i < 4; i++) heat[i] = painted(heat[i], ivec2(4 * at.x + i, at.y), size);
    return heat;
}
#endif
