/* Reads Matrix Market files (Boisvert, Pozo and Remington, "The Matrix Market Exchange Formats",
 * 1996): coordinate and array; real, integer and pattern; general, symmetric and skew-symmetric. */
#ifndef IO_MATRIX_MARKET_H
#define IO_MATRIX_MARKET_H

#include "array.h"
#include "sparse.h"

/* Gives the whole matrix, with each row's columns in order and duplicates summed. Memory grows with
 * what the file holds, not with what its header claims. An error names the line. */
wpl_result matrix_market_read(const char *path, sparse *matrix);

/* The same as a dense array of f64. */
wpl_result matrix_market_load(const char *path, array *values);

/* By its ending, in either case. */
bool is_matrix_market(const char *path);

#endif
