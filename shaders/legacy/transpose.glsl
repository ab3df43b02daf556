// Each texel takes one channel from each of four rows. The fragments of the three rows next to it
// want the other channels of the same texels, so the texture cache delivers every byte once.

uniform sampler2D matrix;
uniform ivec2 from, to; // where the block starts in each texture
uniform int rows;

vec4 gather(ivec2 at) {
    int column = at.y - to.y;
    ivec4 row = min(4 * (at.x - to.x) + LANES, rows - 1);
    vec4 values;
    for (int i = 0; i < 4; i++)
        values[i] = lane(texel(matrix, from + ivec2(column >> 2, row[i])), column & 3);
    return values;
}
