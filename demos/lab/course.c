#include "lab.h"

extern const lab_experiment lab_divergence, lab_coalescing, lab_banks, lab_occupancy, lab_latency,
    lab_memories, lab_roofline, lab_precision, lab_reduction, lab_transfer, lab_overlap, lab_launch,
    lab_unrolling, lab_serial, lab_concurrency;

const lab_experiment *const lab_experiments[] = {
    &lab_divergence, &lab_coalescing, &lab_banks,       &lab_occupancy,
    &lab_latency,    &lab_memories,   &lab_roofline,    &lab_precision,
    &lab_reduction,  &lab_transfer,   &lab_overlap,     &lab_launch,
    &lab_unrolling,  &lab_serial,     &lab_concurrency, NULL};
