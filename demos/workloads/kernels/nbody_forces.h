/* All-pairs gravity on the GPU, for the N-body workload and the galaxy demo. */
#ifndef WORKLOADS_KERNELS_NBODY_FORCES_H
#define WORKLOADS_KERNELS_NBODY_FORCES_H

#include <warpline/warpline.h>

typedef struct nbody_forces_desc {
    wpl_buffer *bodies;        /* `count` vectors of x, y, z and mass */
    wpl_buffer *accelerations; /* one vector of x, y, z and 0 for each target, from its start */
    uint32_t count;
    uint32_t first_target;
    uint32_t target_count; /* default: all from first_target on */
    double softening;      /* a length; must be above 0 */
    wpl_type type;         /* WPL_F32 or WPL_F64 */
} nbody_forces_desc;

/* Records a[i] = the sum over all j of mass[j] r / (|r|^2 + softening^2)^(3/2),
 * where r = position[j] - position[first_target + i]. */
wpl_result nbody_forces(wpl_stream *stream, const nbody_forces_desc *desc);

#endif
