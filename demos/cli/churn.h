/* A kernel that takes as long as it is told to, and whose result can be checked. */
#ifndef CLI_CHURN_H
#define CLI_CHURN_H

#include "bench.h"

typedef struct churn {
    wpl_buffer *words;
    uint64_t size; /* of what one launch works on */
    uint32_t rounds;
} churn;

void launch_churn(wpl_stream *stream, const churn *work, uint64_t offset);

/* What that many rounds make of a word. */
uint32_t churned(uint32_t word, uint64_t rounds);

/* Sets the rounds so that one launch takes about this long. */
void calibrate_churn(bench *run, churn *work, double seconds);

#endif
