/* Moves values between a NumPy array, where they lie packed, and a block, which pads them.
 * Both are walked once to make a plan of strided copies; most plans come to a single one. */
#ifndef RUN_REPACK_H
#define RUN_REPACK_H

#include "blocks.h"

typedef struct repack_plan {
    struct repack_run *runs;
    size_t count, capacity;
    uint64_t block_size;
} repack_plan;

/* Fails, naming the place, where types or shapes differ. Free the plan in either case. */
wpl_result repack_make_plan(const wpl_layout *block, const array *values, repack_plan *plan);
void repack_free(repack_plan *plan);

/* Whether the array's bytes are the block's as they are. */
bool repack_is_needless(const repack_plan *plan, const array *values);

void repack_to_block(const repack_plan *plan, const array *values, void *block);
wpl_result repack_to_array(const repack_plan *plan, const void *block, array *values);

#endif
