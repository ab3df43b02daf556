// Where a line lies in memory, and how its points are read and written.

// A line holds points first, first + step, ... of one signal, and those of the signal's spectrum
// so far. Point n of a signal is at origin + n * stride.
struct Line {
    uint origin, stride, first, step;
    uint phase; // the frequency, within the transforms of earlier passes, that this line continues
};

uint line_number(Stage stage) { return wpl_group_index() * LINES + stage.line; }

// Lines are numbered by column, then by their place in the signal, then by block of signals.
Line locate(uint number, uint offset, uint pitch) {
    const uint row = number / columns, place = row % lines_per_signal;
    const uint origin = offset + number % columns + row / lines_per_signal * pitch;
    return Line(origin, columns, place, lines_per_signal, place % done);
}

Line input_line(Stage stage) {
    const uint number = min(line_number(stage), line_count - 1);
    if (!INPUT_ACROSS) return Line(input_offset + number * input_pitch, 1, 0, 1, 0);
    return locate(number, input_offset, input_pitch);
}

Line output_line(Stage stage) {
    const uint number = line_number(stage);
    if (!INPUT_ACROSS) return Line(output_offset + number * output_pitch, 1, 0, 1, 0);
    Line line = locate(number, output_offset, output_pitch);
    line.first = (line.first - line.phase) * LENGTH + line.phase;
    line.step = OUTPUT_ACROSS ? done : 1;
    if (!OUTPUT_ACROSS) line.stride = 1;
    return line;
}

// An even real signal is transformed as a complex one of half its length. This turns points n and
// -n of that one's spectrum into twice point n of the real signal's, and, conjugated, back again.
complex untangle(complex point, complex opposite, uint n) {
    const complex odd = times(point - conjugate(opposite), long_root(LONG_ROOTS, n));
    return point + conjugate(opposite) + times_minus_i(odd);
}

complex fetch(Line line, uint n) {
    const uint address = line.origin + n * line.stride;
    if (INPUT_FORM == REAL) return complex(real_input[address], 0);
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

// The twiddle factor between this pass and those before it, made of two as in twiddle().
complex pass_twiddle(Line line, Stage stage, uint slot) {
    const uint low = slot % stage.radix % TWIDDLE_RUN, high = slot % stage.radix - low;
    const uint index = min(SKIPPED + point_in(stage, slot - high), LENGTH - 1);
    const complex root = long_root(LONG_ROOTS, line.phase * index);
    if (high == 0) return root;
    return times(root, long_root(LONG_ROOTS, line.phase * min(high * spacing(stage), LENGTH - 1)));
}

// Whether any thread has a point of the line in this slot, and not just Bluestein's padding.
bool is_used(Stage stage, uint slot) { return slot % stage.radix * spacing(stage) < LENGTH; }

void load(Stage stage) {
    const Line line = input_line(stage);
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        const uint index = SKIPPED + point_in(stage, slot);
        points[slot] = complex(0);
        if (is_used(stage, slot) && (METHOD != BLUESTEIN || index < LENGTH))
            points[slot] = read_point(line, index);
    }
    if (!FOLLOWS) return;
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        if (is_used(stage, slot))
            points[slot] = times(points[slot], pass_twiddle(line, stage, slot));
    }
}

void store(Stage stage) {
    if (line_number(stage) >= line_count) return;
    const Line line = output_line(stage);
    [[unroll]] for (uint slot = 0; slot < slots(stage); slot++) {
        const uint index = SKIPPED + point_in(stage, slot);
        if (is_busy(stage, slot / stage.radix) && is_used(stage, slot) &&
            (METHOD != BLUESTEIN || index < LENGTH))
            write_point(line, index, points[slot]);
    }
}

// For a point that has no slot. The line's first thread has what it takes.
void store_one(Stage stage, uint index, complex value) {
    if (stage.lane == 0 && line_number(stage) < line_count)
        write_point(output_line(stage), index, value);
}
