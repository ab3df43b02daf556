// What the sprites' shaders share. In clip space, w is the distance along the line of sight.
struct Sprite {
    vec3 centre;
    uint colour;
};

const float SPRITE_RADIUS = 0.025, NEAREST_DEPTH = 0.2;
