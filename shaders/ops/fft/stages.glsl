// The stages of one line's transform, and the exchanges through shared memory between them.

// A stage joins transforms of length `span` into ones `radix` times as long. Its butterfly j takes
// points j, j + SIZE / radix, ..., and a thread has butterflies lane, lane + THREADS, ...
struct Stage {
    uint radix, span;
    uint slots;      // of `points`, that it fills
    uint line, lane; // this thread's: they may change between stages
};

// `across` gives neighbouring threads neighbouring lines, for lines that are strided in memory.
Stage make_stage(uint radix, uint span, bool across) {
    const uint thread = gl_LocalInvocationID.x;
    return Stage(radix, span, (SIZE / radix + THREADS - 1) / THREADS * radix,
                 across ? thread % LINES : thread / THREADS,
                 across ? thread / LINES : thread % THREADS);
}

uint spacing(Stage stage) { return SIZE / stage.radix; }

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

// A line too long for shared memory passes through it in two parts: real, then imaginary.
const uint WHOLE_SIZE = PARTS == 1 ? LINES * PITCH : 1, PART_SIZE = PARTS == 2 ? LINES * PITCH : 1;
shared complex shared_points[WHOLE_SIZE];
shared real shared_parts[PART_SIZE];

// The gap after each transform that a stage makes, which spreads short runs over the banks.
uint padding(Stage stage) {
    const uint made = stage.span * stage.radix;
    return made < SIZE && made % 8 == 0 && stage.span < 16 ? stage.span : 0;
}

void put(Stage from, uint slot, uint part) {
    const uint turn = slot / from.radix, j = butterfly_of(from, turn);
    const uint place = from.line * PITCH + j % from.span + slot % from.radix * from.span +
                       j / from.span * (from.span * from.radix + padding(from));
    if (is_busy(from, turn)) {
        if (PARTS == 1) shared_points[place] = point(slot);
        if (PARTS == 2) shared_parts[place] = part == 0 ? point(slot).x : point(slot).y;
    }
}

// The place in shared memory from which each slot is filled next.
uint sources[POINTS];

void get(uint slot, uint part) {
    if (PARTS == 1) set_point(slot, shared_points[sources[slot]]);
    if (PARTS == 2) {
        const real value = shared_parts[sources[slot]];
        set_point(slot, part == 0 ? complex(value, point(slot).y) : complex(point(slot).x, value));
    }
}

bool shared_in_use;

void move_part(Stage from, Stage to, uint part) {
    if (shared_in_use) barrier();
    shared_in_use = true;
    EACH_SLOT(from.slots, put(from, slot, part));
    barrier();
    EACH_SLOT(to.slots, get(slot, part));
}

void move(Stage from, Stage to) {
    move_part(from, to, 0);
    if (PARTS == 2) move_part(from, to, 1);
}

void find_source(Stage from, Stage to, uint slot) {
    const uint j = butterfly_of(to, slot / to.radix), gap = padding(from);
    const uint stride = spacing(to) + spacing(to) / to.span * gap;
    sources[slot] = to.line * PITCH + j + j / to.span * gap + slot % to.radix * stride;
}

// Lays the line out in its natural order, for `sources` to pick from.
void permute(Stage stage) {
    stage.span = spacing(stage);
    move(stage, stage);
}

// Twiddle factors cost more to fetch than to multiply, so factor r is made of two: r % TWIDDLE_RUN
// and the rest. Longer chains of products would lose accuracy.
const uint TWIDDLE_RUN = 4;

void twiddle(Stage stage, uint twiddles, uint slot) {
    const uint r = slot % stage.radix, low = r % TWIDDLE_RUN, high = r - low;
    const uint column = twiddles + butterfly_of(stage, slot / stage.radix) % stage.span;
    const complex factor = low == 0 || high == 0 ? table[column + r * stage.span]
                                                 : times(table[column + low * stage.span],
                                                         table[column + high * stage.span]);
    if (r > 0) set_point(slot, times(point(slot), factor));
}

Stage advance(Stage from, uint radix, uint twiddles) {
    const Stage to = make_stage(radix, from.span * from.radix, OUTPUT_ACROSS);
    EACH_SLOT(to.slots, find_source(from, to, slot));
    move(from, to);
    EACH_SLOT(to.slots, twiddle(to, twiddles, slot));
    butterflies(to.slots, radix);
    return to;
}

// Runs `stage`, whose points are loaded, and those with the further radices. Returns the last.
Stage transform(Stage stage, uvec3 radices, uint twiddles) {
    stage.span = 1;
    butterflies(stage.slots, stage.radix);
    if (STAGES > 1) stage = advance(stage, radices.x, twiddles);
    if (STAGES > 2) stage = advance(stage, radices.y, twiddles);
    if (STAGES > 3) stage = advance(stage, radices.z, twiddles);
    return stage;
}
