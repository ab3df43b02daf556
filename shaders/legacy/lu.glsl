// LU decomposition with partial pivoting (after Galoppo, Govindaraju, Henson and Manocha, 2005),
// in panels of four columns, which are one texel wide. Pivots never leave the GPU, and rows change
// places for free, by being read from elsewhere. The right-hand sides ride along as further
// columns, so that only back substitution remains. `first` is the panel's first row and column.

uniform sampler2D a, b, work, upper, panel, sources, candidates, sides;
uniform int n, size, first, column;

// A texel of `panel` is a row of it. One of `sources` holds where that row is in `work`, and
// whether any pivot so far was zero.
vec4 panel_row(int row) {
    return column == 0 ? texel(work, ivec2(first >> 2, row)) : texel(panel, row);
}

int source_of(int row) { return int(texel(sources, row).x); }

#if defined(AUGMENT) // A, padded with the identity to `size`, a multiple of 4; and beside it B

vec4 gather(ivec2 at) {
    ivec4 columns = 4 * at.x + LANES;
    vec4 identity = vec4(equal(columns, ivec4(at.y)));
    if (at.y >= n) return identity;
    if (columns.x >= size) return texel(b, at - ivec2(size >> 2, 0));
    return mix(identity, texel(a, at), lessThan(columns, ivec4(n)));
}

#elif defined(SEARCH) // the size and row of the largest in every SEARCHERS-th row

vec4 gather(ivec2 at) {
    vec2 best = vec2(-1.0, first + column);
    for (int row = first + column + texel_index(at); row < size; row += SEARCHERS) {
        float magnitude = abs(lane(panel_row(row), column));
        if (magnitude > best.x) best = vec2(magnitude, row);
    }
    return best.xyxy;
}

#elif defined(ELIMINATE) // swaps the pivot up, and leaves multipliers in its column

void gather(ivec2 at, out vec4 results[2]) {
    results[0] = results[1] = vec4(0.0);
    if (texel_index(at) < first) return;
    vec2 best = texel(candidates, 0).xy;
    for (int i = 1; i < SEARCHERS; i++) {
        vec2 candidate = texel(candidates, i).xy;
        if (candidate.x > best.x) best = candidate;
    }
    int row = min(texel_index(at), size - 1), top = first + column;
    int pivot_row = int(best.y), from = row == top ? pivot_row : row == pivot_row ? top : row;
    vec4 values = panel_row(from), pivot = panel_row(pivot_row);
    if (row > top) {
        float multiplier = lane(values, column) / lane(pivot, column);
        values = mix(values, values - multiplier * pivot, greaterThan(LANES, ivec4(column)));
        values = mix(values, vec4(multiplier), equal(LANES, ivec4(column)));
    }
    vec4 source = texel(sources, from);
    results[0] = values;
    results[1] = vec4(column == 0 ? from : source.x, best.x == 0.0 ? 1.0 : source.y, 0.0, 0.0);
}

#elif defined(UPPER) // the panel's four rows of U

vec4 gather(ivec2 at) {
    if (at.x == first >> 2) return texel(panel, at.y);
    vec4 rows[4];
    for (int i = 0; i < 4; i++) {
        vec4 multipliers = texel(panel, first + i);
        rows[i] = texel(work, ivec2(at.x, source_of(first + i)));
        for (int j = 0; j < i; j++) rows[i] -= multipliers[j] * rows[j];
        if (at.y == first + i) return rows[i];
    }
    return vec4(0.0);
}

#elif defined(UPDATE) // what is left of the matrix, less the product of the panel and those rows

vec4 gather(ivec2 at) {
    vec4 values = texel(work, ivec2(at.x, source_of(at.y))), multipliers = texel(panel, at.y);
    for (int i = 0; i < 4; i++) values -= multipliers[i] * texel(upper, ivec2(at.x, first + i));
    return values;
}

#else // back substitution: solves for the panel's unknowns, and takes them out of the rows above

vec4 side(int x, int row) {
    return first + 4 == size ? texel(upper, ivec2((size >> 2) + x, row))
                             : texel(sides, ivec2(x, row));
}

vec4 gather(ivec2 at) {
    vec4 result = side(at.x, at.y), unknowns[4];
    if (at.y >= first + 4) return result;
    vec4 mine = texel(upper, ivec2(first >> 2, at.y));
    for (int i = 3; i >= 0; i--) {
        vec4 factors = texel(upper, ivec2(first >> 2, first + i));
        unknowns[i] = side(at.x, first + i);
        for (int j = 3; j > i; j--) unknowns[i] -= factors[j] * unknowns[j];
        unknowns[i] /= factors[i];
        if (at.y == first + i) return unknowns[i];
        result -= mine[i] * unknowns[i];
    }
    return result;
}

#endif
