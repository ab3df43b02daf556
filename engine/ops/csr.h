/* A sparse matrix as the kernels of csr_tile.glsl take it. */
#ifndef WPL_OPS_CSR_H
#define WPL_OPS_CSR_H

#include "solver_kernel.h"

/* `Csr` in csr_matrix.glsl. */
typedef struct csr_push {
    uint32_t rows, columns, entries;
    uint32_t tiles, tile_length, slack;
    uint32_t first_offset, first_index, first_value;
    uint32_t first_cut, first_piece;
} csr_push;

typedef struct csr_job {
    wpl_type type;
    uint32_t threads, items, burst, groups;
    csr_push push;
    wpl_arg offsets, indices, values, work;
    uint64_t work_size;
} csr_job;

/* The work buffer starts with this many bytes that are the operation's own. */
enum { CSR_HEADER_SIZE = 256 };

/* Checks a caller's matrix, and plans its tiles. */
wpl_result csr_plan(wpl_stream *stream, const wpl_csr *a, wpl_knob unit_groups, csr_job *job);

/* Adds `count` values to the work buffer, and returns the index of the first. */
uint32_t csr_reserve(csr_job *job, uint64_t count);

/* Makes the work buffer. NULL if the stream has an error. */
wpl_buffer *csr_make_work(wpl_stream *stream, csr_job *job);

/* Finds where the tiles start, and clears the fault flag. */
wpl_result csr_cut(wpl_stream *stream, const csr_job *job);

#define CSR_KERNEL(stream, name, job)                                                              \
    SOLVER_KERNEL(stream, name, (job)->type, wpl_u32("#0", (job)->threads),                        \
                  wpl_u32("ITEMS", (job)->items), wpl_u32("BURST", (job)->burst))

/* The workgroups that stride through `shares` of work, at so many for each multiprocessor. */
uint32_t csr_group_count(wpl_stream *stream, uint64_t shares, uint32_t unit_groups);

/* Fails with what the kernels' fault flag means. */
wpl_result csr_fail(const char *operation, uint32_t faults);

#endif
