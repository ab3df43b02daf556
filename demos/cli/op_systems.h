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

#endif
