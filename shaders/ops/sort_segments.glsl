// The segments of a merge sort. A whole array is one row.

struct Range {
    uint begin, size;
};

Range segment(uint index) {
    if (index >= job.segment_count) return Range(0, 0);
    if (job.row_length > 0) {
        uint begin = min(index * job.row_length, key_count());
        return Range(begin, min(job.row_length, key_count() - begin));
    }
    uint begin = state.words[index];
    return Range(begin, max(state.words[index + 1], begin) - begin);
}

// Empty for a key that lies in none.
Range segment_holding(uint key) {
    uint index = 0;
    if (job.row_length > 0)
        index = key / job.row_length;
    else
        for (uint step = 1u << findMSB(job.segment_count); step > 0; step /= 2)
            if (index + step < job.segment_count && state.words[index + step] <= key) index += step;
    Range found = segment(index);
    return key - found.begin < found.size ? found : Range(0, 0);
}

// Each round changes sides, so a segment starts on the side from which its last leads home.
uint merge_rounds(uint size) {
    uint run_count_bits = findMSB((max(size, 1) - 1) >> job.run_bits) + 1;
    return (run_count_bits + job.way_bits - 1) / job.way_bits;
}
