// Where a line lies in memory, and how its points are read and written.

// A line holds points first, first + step, ... of one signal, whose point n is at
// origin + n * stride.
struct Line {
    uint origin, stride, first, step;
    uint lag; // its point n is turned by n * lag roots: on the way out, or in where rows are folded
};

uint first_line; // of those that the workgroup is working on

uint line_number(Stage stage) { return first_line + stage.line; }

// Lines are numbered by column, then by their place in the signal, then by block of signals.
Line locate(uint number, uint offset, uint pitch) {
    const uint stride = STRIDED ? columns : 1, step = FIRST && LAST ? 1 : lines_per_signal;
    const uint row = number / stride;
    return Line(offset + number % stride + row / step * pitch, stride, row % step, step, 0);
}

Line input_line(uint number) {
    number = min(number, line_count - 1);
    if (FOLD == 1) return locate(number, input_offset, input_pitch);
    const uint row = number % folded_rows;
    return Line(input_offset + (number - row + row / FOLD) * input_pitch, 1, 0, 1, row);
}

Line output_line(Stage stage) {
    Line line = locate(line_number(stage), output_offset, output_pitch);
    line.step = FIRST ? 1 : done;
    line.lag = LAST ? 0 : line.first / line.step;
    line.first += line.lag * line.step * (LENGTH - 1);
    return line;
}

// An even real signal is transformed as a complex one of half its length. This turns points n and
// -n of that one's spectrum into twice point n of the real signal's, and, conjugated, back again.
complex untangle(complex point, complex opposite, uint n) {
    return point + conjugate(opposite) + odd_part(point, opposite, tangle_roots, n);
}

// A pass over rows can also be the first over columns, if that has a radix as small as FOLD: each
// line reads all the rows of its butterfly, mostly from the cache, and keeps one result.
complex fold(uint address, uint row) {
    const uint part = folded_rows / FOLD;
    complex sum = complex(0);
    [[unroll]] for (uint m = 0; m < FOLD; m++) {
        const uint exponent = row % FOLD * (row / FOLD + m * part) % folded_rows;
        const complex term = complex_input[address + m * part * input_pitch];
        sum += times(term * complex(1, scales[2]), long_root(pass_roots, exponent));
    }
    return sum;
}

complex fetch(Line line, uint n) {
    const uint address = line.origin + n * line.stride;
    if (INPUT_FORM == REAL) return complex(real_input[address], 0);
    if (FOLD > 1) return fold(address, line.lag);
    return complex_input[address] * complex(1, scales[2]);
}

complex read_point(Line line, uint index) {
    const uint wanted = line.first + index * line.step;
    const uint n = INPUT_FACTORS ? min(wanted, input_length - 1) : wanted;
    complex value;
    if (INPUT_FORM == HALF) {
        value = fetch(line, min(n, input_length - n));
        if (2 * n > input_length) value = conjugate(value);
    } else if (INPUT_FORM == TANGLED) {
        const complex keep = complex(1, n == 0 ? 0 : 1); // both ends of the spectrum are real
        value = untangle(fetch(line, n) * keep, fetch(line, input_length - n) * keep, n);
    } else {
        value = fetch(line, n);
    }
    if (!INPUT_FACTORS) return value;
    return n == wanted ? times(value, conjugate(factors[input_factors + n])) : complex(0);
}

void write_point(Line line, uint index, complex value) {
    const uint n = line.first + index * line.step;
    if ((OUTPUT_FORM == HALF || OUTPUT_FACTORS) && n >= output_length) return;
    if (OUTPUT_FACTORS) value = times(value, factors[output_factors + n]);
    const uint address = line.origin + n * line.stride;
    if (OUTPUT_FORM == REAL) real_output[address] = value.x * scales[0];
    if (OUTPUT_FORM != REAL) complex_output[address] = value * complex(scales[0], scales[1]);
}

// The twiddle factor between this pass and the next, made of two as in twiddle().
complex pass_twiddle(Line line, Stage stage, uint slot) {
    const uint low = slot % stage.radix % TWIDDLE_RUN, high = slot % stage.radix - low;
    const uint index = SKIPPED + point_in(stage, slot - high);
    const complex root = long_root(pass_roots, line.lag * min(index, LENGTH - 1));
    if (high == 0) return root;
    return times(root, long_root(pass_roots, line.lag * min(high * spacing(stage), LENGTH - 1)));
}

// Whether any thread has a point of the line in this slot, and not just Bluestein's padding.
bool is_used(Stage stage, uint slot) { return slot % stage.radix * spacing(stage) < LENGTH; }

bool is_in_line(Stage stage, uint slot) {
    return METHOD != BLUESTEIN || (is_used(stage, slot) && point_in(stage, slot) < LENGTH);
}

// The next lines' points, which arrive while a walking workgroup transforms the present ones.
stored ahead[POINTS];

void load_ahead(Line line, Stage stage, uint slot) {
    const uint n = line.first + point_in(stage, slot) * line.step;
    ahead[slot] = stow(complex_input[line.origin + n * line.stride]);
}

void load(Line line, Stage stage, uint slot) {
    if (WALKS) set_point(slot, unstow(ahead[slot]) * complex(1, scales[2]));
    if (!WALKS)
        set_point(slot, is_in_line(stage, slot) ? read_point(line, SKIPPED + point_in(stage, slot))
                                                : complex(0));
}

void store(Line line, Stage stage, uint slot) {
    if (is_busy(stage, slot / stage.radix) && is_in_line(stage, slot))
        write_point(line, SKIPPED + point_in(stage, slot),
                    LAST ? point(slot) : times(point(slot), pass_twiddle(line, stage, slot)));
}

// For a point that has no slot. The line's first thread has what it takes.
void store_one(Stage stage, uint index, complex value) {
    if (stage.lane == 0 && line_number(stage) < line_count)
        write_point(output_line(stage), index, value);
}
