// Sparse matrix times vector (Bolz, Farmer, Grinspun and Schroeder, 2003), by dependent texture
// reads. Four rows share a texel, padded to the longest of them; a column of -1 marks padding.

uniform sampler2D slices, values, columns, x;

vec4 gather(ivec2 at) {
    ivec4 slice = ivec4(texel(slices, at)); // the position of its first entries, and how many
    int first = texel_index(slice.xy);
    vec4 sums = vec4(0.0);
    for (int entry = first; entry < first + slice.z; entry++) {
        ivec4 column = ivec4(texel(columns, entry));
        vec4 factors;
        for (int i = 0; i < 4; i++) factors[i] = column[i] < 0 ? 0.0 : element(x, column[i]);
        sums += texel(values, entry) * factors;
    }
    return sums;
}
