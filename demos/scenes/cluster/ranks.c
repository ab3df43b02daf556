#include "ranks.h"

#include <math.h>
#include <stdlib.h>

ranks_info ranks = {.count = 1};

/* Starting MPI alone would cost every demo a third of a second. */
static bool under_mpirun(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_SIZE") || getenv("PMIX_RANK");
}

#ifdef WARPLINE_MPI

#include <mpi.h>

enum { MAX_RANKS = 1024 };

wpl_result ranks_start(void) {
    if (!under_mpirun()) return WPL_OK;
    int own, count, on_node, threading;
    MPI_Comm node;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, own, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &on_node);
    MPI_Comm_free(&node);
    ranks = (ranks_info){(uint32_t)own, (uint32_t)count, (uint32_t)on_node, 0, INFINITY};
    return count <= MAX_RANKS
               ? WPL_OK
               : wpl_fail(WPL_ERROR_LIMIT, "at most %d ranks can take part", MAX_RANKS);
}

void ranks_finish(bool failed) {
    if (!under_mpirun()) return;
    if (failed && ranks.count > 1) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    MPI_Finalize();
}

uint32_t ranks_agree(uint32_t value) {
    if (ranks.count > 1) MPI_Bcast(&value, 1, MPI_UINT32_T, 0, MPI_COMM_WORLD);
    return value;
}

static void count_exchange(double start) {
    const double seconds = MPI_Wtime() - start;
    ranks.exchange_seconds += seconds;
    ranks.quickest_exchange = fmin(ranks.quickest_exchange, seconds);
}

void ranks_gather(void *all, uint32_t total_rows, size_t row_size, uint32_t part, uint32_t parts) {
    if (ranks.count == 1) return;
    int firsts[MAX_RANKS], counts[MAX_RANKS];
    for (uint32_t rank = 0; rank < ranks.count; rank++) {
        const row_span given = rows_part(rows_of_rank(total_rows, rank), part, parts);
        firsts[rank] = (int)given.first;
        counts[rank] = (int)given.count;
    }
    const double start = MPI_Wtime();
    MPI_Datatype row;
    MPI_Type_contiguous((int)row_size, MPI_BYTE, &row);
    MPI_Type_commit(&row);
    MPI_Allgatherv(MPI_IN_PLACE, 0, row, all, counts, firsts, row,
                   MPI_COMM_WORLD); /* NOLINT(performance-no-int-to-ptr) */
    MPI_Type_free(&row);
    count_exchange(start);
}

void ranks_swap(const void *const sent[2], void *const received[2], size_t size) {
    const int neighbours[] = {ranks.own > 0 ? (int)ranks.own - 1 : MPI_PROC_NULL,
                              ranks.own + 1 < ranks.count ? (int)ranks.own + 1 : MPI_PROC_NULL};
    const double start = MPI_Wtime();
    for (int side = 0; side < 2; side++)
        MPI_Sendrecv(sent[side], (int)size, MPI_BYTE, neighbours[side], 0, received[1 - side],
                     (int)size, MPI_BYTE, neighbours[1 - side], 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    count_exchange(start);
}

#else

wpl_result ranks_start(void) {
    if (!under_mpirun()) return WPL_OK;
    return wpl_fail(WPL_ERROR_UNSUPPORTED,
                    "this build has no MPI; install Open MPI and build again");
}

/* One rank has no one to tell, and no one to hear from. */

void ranks_finish(bool failed) { (void)failed; }

uint32_t ranks_agree(uint32_t value) { return value; }

void ranks_gather(void *all, uint32_t total_rows, size_t row_size, uint32_t part, uint32_t parts) {
    (void)all, (void)total_rows, (void)row_size, (void)part, (void)parts;
}

void ranks_swap(const void *const sent[2], void *const received[2], size_t size) {
    (void)sent, (void)received, (void)size;
}

#endif
