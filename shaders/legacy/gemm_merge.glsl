// Interleaves the rows that gemm.glsl left in its eight render targets.

uniform sampler2D row0, row1, row2, row3, row4, row5, row6, row7;
uniform ivec2 origin;

vec4 gather(ivec2 at) {
    at -= origin;
    ivec2 block = ivec2(at.x, at.y >> 3);
    switch (at.y & 7) {
    case 0: return texel(row0, block);
    case 1: return texel(row1, block);
    case 2: return texel(row2, block);
    case 3: return texel(row3, block);
    case 4: return texel(row4, block);
    case 5: return texel(row5, block);
    case 6: return texel(row6, block);
    }
    return texel(row7, block);
}
