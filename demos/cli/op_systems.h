/* What `op solve` and `op cg` share: their inputs are A and b. */
#ifndef CLI_OP_SYSTEMS_H
#define CLI_OP_SYSTEMS_H

#include "io/matrix_market.h"
#include "op.h"

extern char *op_system_precision; /* --precision */

/* Converts both inputs to f32 or f64, as NumPy would. A Matrix Market file counts as f64. */
int op_system_prepare(op_call *call);

/* Fails with the shapes of A and b. */
int op_system_mismatch(const op_call *call, const array_shape *a);

/* What cg's back ends share: its options, and A as a checked sparse matrix. */
extern double op_cg_tolerance;
extern int op_cg_max_iterations;
int op_cg_load(const op_call *call, sparse *matrix);

#endif
