// Starlight is gathered in a pyramid of pictures, each half as fine as the one before. Level 0
// takes the stars as points, and the others the haze around them: the wider, the higher.
// A texel is red, green, blue and dust, in integers, so that sums do not depend on their order.

const uint LEVELS = 8, SKY_STARS = 6000;
const float ALL_LIGHT = 268435456.0; // 2^28

layout(binding = 0) buffer Points { uvec4 points[]; };
layout(binding = 1) buffer Haze { uvec4 haze[]; };

layout(push_constant) uniform Push {
    Camera camera;
    uvec2 size;
    uint count, level;
};

// Above level 0 there is a margin on the far sides, for the finer level to interpolate from.
uvec2 level_size(uint of) { return (size >> of) + (of > 0 ? 2 : 0); }

uint texel_index(uint of, uvec2 at) {
    uint index = at.y * level_size(of).x + at.x;
    for (uint finer = 1; finer < of; finer++) index += level_size(finer).x * level_size(finer).y;
    return index;
}

// Of the galaxies from the eye.
float viewing_distance() { return length(camera_eye(camera)); }
