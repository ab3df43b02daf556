// Where a kernel says that a matrix is singular: the caller's array, or else a status block.
layout(binding = 3) buffer Verdicts { uint verdicts[]; };

const uint NO_COLUMN = ~0u, IN_STATUS = ~0u;

// `column` is the first without a pivot, or NO_COLUMN. The push block has `first_verdict`, which
// may be IN_STATUS, `first_batch` and `n`.
void give_verdict(uint batch, uint column, bool is_first) {
    if (first_verdict != IN_STATUS) {
        const uint at = first_verdict + batch;
        if (is_first || verdicts[at] == 0) verdicts[at] = column + 1;
    } else if (column != NO_COLUMN) {
        atomicMax(verdicts[0], ~((first_batch + batch) * n + column));
        atomicMax(verdicts[1], n);
    }
}
