/* The three places that work can be recorded, behind one pair of calls:
 *
 *     for (target where = 0; where < TARGET_COUNT; where++) {
 *         wpl_stream *recorder = target_begin(where);
 *         wpl_sum(recorder, ...);
 *         assert_ok(target_run(where, recorder));
 *     }
 */
#ifndef TESTS_TARGETS_H
#define TESTS_TARGETS_H

#include "gpu.h"

typedef enum target { ON_STREAM, IN_GRAPH, IN_HOST_COMMANDS, TARGET_COUNT } target;

wpl_stream *target_begin(target where);

/* Runs the work once, waits, and returns the first error of recording or running it. */
wpl_result target_run(target where, wpl_stream *recorder);

#endif
