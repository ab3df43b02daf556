/* A driver takes far longer to compile a candidate than `tune` takes to time it, and compiles on
 * the calling thread. Tuned values belong to a device, so scouts are further devices on the same
 * GPU. They compile the next candidates side by side, and leave the code in the disk cache. */
#ifndef CLI_SCOUTS_H
#define CLI_SCOUTS_H

#include "workloads/workload.h"

enum { MAX_SCOUTS = 8 };

typedef struct scout_party {
    wpl_device *devices[MAX_SCOUTS];
    size_t count, briefed;
} scout_party;

/* One for each processor. A scout that cannot be had, or fails, only costs time. */
scout_party scouts_open(void);
void scouts_close(scout_party *party);

/* Gives a scout the values that the job's device has now. False if there is no scout to spare. */
bool scouts_brief(scout_party *party, const workload_job *job);

/* Those that were briefed compile the job's kernels. They run nothing and keep no memory. */
void scouts_compile(scout_party *party, const workload_job *job);

#endif
