// Blocked matrix product (Hall, Carr and Hart, 2003; Fatahalian, Sugerman and Hanrahan, 2004).
// Texture fetches are the limit, and a fragment's registers are the only place to reuse one. So it
// computes a block of OUTPUTS x 4 values, a row to each render target: with eight targets, 12
// fetches feed 128 multiply-adds. Passes over a long inner dimension add up by blending.

uniform sampler2D a, b;
uniform ivec2 a_origin, b_origin;
uniform int rows, depth;

vec4 from_a(ivec2 at, int row, int k) {
    return texel(a, a_origin + ivec2(k >> 2, min(OUTPUTS * at.y + row, rows - 1)));
}

vec4 from_b(ivec2 at, int k) { return texel(b, b_origin + ivec2(at.x, k)); }

void gather(ivec2 at, out vec4 sums[OUTPUTS]) {
    for (int row = 0; row < OUTPUTS; row++) sums[row] = vec4(0.0);
    int k = 0;
    for (; k + 4 <= depth; k += 4) {
        vec4 b0 = from_b(at, k), b1 = from_b(at, k + 1);
        vec4 b2 = from_b(at, k + 2), b3 = from_b(at, k + 3);
        for (int row = 0; row < OUTPUTS; row++) {
            vec4 factors = from_a(at, row, k);
            sums[row] =
                sums[row] + factors.x * b0 + factors.y * b1 + factors.z * b2 + factors.w * b3;
        }
    }
    for (; k < depth; k++)
        for (int row = 0; row < OUTPUTS; row++)
            sums[row] += lane(from_a(at, row, k), k & 3) * from_b(at, k);
}
