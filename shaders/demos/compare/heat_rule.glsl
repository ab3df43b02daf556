const float RATE = 0.2;

cell rule() {
    return at(0, 0) + RATE * (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1) - 4.0 * at(0, 0));
}
