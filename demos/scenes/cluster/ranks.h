/* The processes of one `mpirun`, each with a share of a problem's rows. Without MPI, or outside
 * `mpirun`, there is one. MPI's own failures end all of them. */
#ifndef CLUSTER_RANKS_H
#define CLUSTER_RANKS_H

#include <warpline/warpline.h>

typedef struct ranks_info {
    uint32_t own, count;
    uint32_t on_node;         /* this one's number among those of its machine */
    double exchange_seconds;  /* waiting for slower ranks included */
    double quickest_exchange; /* and so without it */
} ranks_info;

extern ranks_info ranks;

/* Fails under `mpirun` in a build without MPI, where each process would do the whole job. */
wpl_result ranks_start(void);

/* A failure ends the others too, since they would wait for this one. */
void ranks_finish(bool failed);

typedef struct row_span {
    uint32_t first, count;
} row_span;

/* One of `parts` nearly equal parts. */
static inline row_span rows_part(row_span whole, uint32_t part, uint32_t parts) {
    const uint32_t begin = (uint32_t)((uint64_t)whole.count * part / parts);
    return (row_span){whole.first + begin,
                      (uint32_t)((uint64_t)whole.count * (part + 1) / parts) - begin};
}

static inline row_span rows_of_rank(uint32_t total, uint32_t rank) {
    return rows_part((row_span){0, total}, rank, ranks.count);
}

/* The first rank's value, for all. */
uint32_t ranks_agree(uint32_t value);

/* Each rank holds one of `parts` parts of its own rows of `all`, and gets that part of the others'.
 */
void ranks_gather(void *all, uint32_t total_rows, size_t row_size, uint32_t part, uint32_t parts);

/* Sends to the ranks before and after, if there are any, and receives from them. */
void ranks_swap(const void *const sent[2], void *const received[2], size_t size);

#endif
