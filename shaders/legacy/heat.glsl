// One step of heat diffusion (Harris, Coombe, Scheuermann and Lastra, 2002). Four cells of a row
// share a texel, so five fetches serve four cells, and swizzles find the left and right neighbours.

uniform sampler2D grid;
uniform ivec2 size; // in cells
uniform float rate;

vec4 gather(ivec2 at) {
    vec4 here = texel(grid, at);
    if (at.y == 0 || at.y == size.y - 1) return here;
    vec4 left = vec4(texel(grid, ivec2(max(at.x - 1, 0), at.y)).w, here.xyz);
    vec4 right = vec4(here.yzw, texel(grid, ivec2(min(at.x + 1, (size.x - 1) >> 2), at.y)).x);
    vec4 around = left + right + texel(grid, at - ivec2(0, 1)) + texel(grid, at + ivec2(0, 1));
    bvec4 inside = lessThan(uvec4(4 * at.x + LANES - 1), uvec4(max(size.x - 2, 0)));
    return mix(here, here + rate * (around - 4.0 * here), inside);
}
