/* NumPy's .npy format, versions 1 to 3. Use it through array.h. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "array.h"

#include <jansson.h>

wpl_result npy_read(FILE *file, array *values);
void npy_write_header(FILE *file, const array *values);

/* The Python literal of a header as JSON, with tuples as arrays; NULL if it is not one. */
json_t *npy_parse_literal(const char *text, size_t size, bool latin1);

#endif
