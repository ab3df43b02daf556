// The stages of one line's transform, and the exchanges through shared memory between them.

// A stage joins transforms of length `span` into ones `radix` times as long. Its butterfly j takes
// points j, j + SIZE / radix, ..., and a thread has butterflies lane, lane + THREADS, ...
struct Stage {
    uint radix, span;
    uint line, lane; // this thread's: they may change between stages
};

// `across` gives neighbouring threads neighbouring lines, for lines that are strided in memory.
Stage make_stage(uint radix, uint span, bool across) {
    const uint thread = gl_LocalInvocationID.x;
    return Stage(radix, span, across ? thread % LINES : thread / THREADS,
                 across ? thread / LINES : thread % THREADS);
}

uint spacing(Stage stage) { return SIZE / stage.radix; }

uint turns(Stage stage) { return (spacing(stage) + THREADS - 1) / THREADS; }

// In its last turn a thread may have no butterfly. It then repeats another's, and writes nothing.
bool is_busy(Stage stage, uint turn) {
    return (turn + 1) * THREADS <= spacing(stage) || turn * THREADS + stage.lane < spacing(stage);
}

uint butterfly_of(Stage stage, uint turn) {
    return is_busy(stage, turn) ? turn * THREADS + stage.lane : spacing(stage) - 1;
}

// Which of the line's points is in `slot` of `points`, before any stage and after the last.
uint point_in(Stage stage, uint slot) {
    return butterfly_of(stage, slot / stage.radix) + slot % stage.radix * spacing(stage);
}

uint slots(Stage stage) { return turns(stage) * stage.radix; }

// A line too long for shared memory passes through it in two parts: real, then imaginary.
const uint WHOLE_SIZE = PARTS == 1 ? LINES * PITCH : 1, PART_SIZE = PARTS == 2 ? LINES * PITCH : 1;
shared complex shared_points[WHOLE_SIZE];
shared real shared_parts[PART_SIZE];

void put(uint slot, uint place, uint part) {
    if (PARTS == 1) shared_points[place] = points[slot];
    if (PARTS == 2) shared_parts[place] = part == 0 ? points[slot].x : points[slot].y;
}

void get(uint slot, uint place, uint part) {
    if (PARTS == 1) points[slot] = shared_points[place];
    if (PARTS == 2 && part == 0) points[slot].x = shared_parts[place];
    if (PARTS == 2 && part == 1) points[slot].y = shared_parts[place];
}

// The gap after each transform that a stage makes, which spreads short runs over the banks.
uint padding(Stage stage) {
    const uint made = stage.span * stage.radix;
    return made < SIZE && made % 8 == 0 && stage.span < 16 ? stage.span : 0;
}

bool shared_in_use = false;

// The place in shared memory from which each slot is filled next.
uint sources[POINTS];

void move_part(Stage from, Stage to, uint part) {
    if (shared_in_use) barrier();
    shared_in_use = true;
    [[unroll]] for (uint slot = 0; slot < slots(from); slot++) {
        const uint turn = slot / from.radix, j = butterfly_of(from, turn);
        const uint place = from.line * PITCH + j % from.span +
                           j / from.span * (from.span * from.radix + padding(from));
        if (is_busy(from, turn)) put(slot, place + slot % from.radix * from.span, part);
    }
    barrier();
    [[unroll]] for (uint slot = 0; slot < slots(to); slot++) { get(slot, sources[slot], part); }
}

void move(Stage from, Stage to) {
    move_part(from, to, 0);
    if (PARTS == 2) move_part(from, to, 1);
}

void exchange(Stage from, Stage to) {
    const uint stride = spacing(to) + spacing(to) / to.span * padding(from);
    [[unroll]] for (uint slot = 0; slot < slots(to); slot++) {
        const uint j = butterfly_of(to, slot / to.radix);
        sources[slot] =
            to.line * PITCH + j + j / to.span * padding(from) + slot % to.radix * stride;
    }
    move(from, to);
}

// Lays the line out in its natural order, for `sources` to pick from.
void permute(Stage stage) {
    stage.span = spacing(stage);
    move(stage, stage);
}

// Twiddle factors cost more to fetch than to multiply, so factor r is made of two: r % TWIDDLE_RUN
// and the rest. Longer chains of products would lose accuracy.
const uint TWIDDLE_RUN = 4;

complex twiddle(uint column, uint span, uint r) {
    const uint low = r % TWIDDLE_RUN, high = r - low;
    if (low == 0 || high == 0) return table[column + r * span];
    return times(table[column + low * span], table[column + high * span]);
}

Stage advance(Stage from, uint radix, uint twiddles) {
    const Stage to = make_stage(radix, from.span * from.radix, OUTPUT_ACROSS);
    exchange(from, to);
    [[unroll]] for (uint slot = 0; slot < slots(to); slot++) {
        const uint column = twiddles + butterfly_of(to, slot / radix) % to.span, r = slot % radix;
        if (r > 0) points[slot] = times(points[slot], twiddle(column, to.span, r));
    }
    butterflies(slots(to), radix);
    return to;
}

// Runs `stage`, whose points are loaded, and those with the further radices. Returns the last.
Stage transform(Stage stage, uvec3 radices, uint twiddles) {
    stage.span = 1;
    butterflies(slots(stage), stage.radix);
    if (STAGES > 1) stage = advance(stage, radices.x, twiddles);
    if (STAGES > 2) stage = advance(stage, radices.y, twiddles);
    if (STAGES > 3) stage = advance(stage, radices.z, twiddles);
    return stage;
}
