/* The code blocks of the README and the manual, as extract.py writes them out, and all that a
 * block may take for granted. */
#ifndef TESTS_DOCS_BLOCKS_H
#define TESTS_DOCS_BLOCKS_H

#include "support/gpu.h"

#include <warpline/ops.h>
#include <warpline/vulkan.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct doc_block {
    const char *place;
    int (*run)(void);   /* C */
    const char *kernel; /* or the file of a GLSL block */
} doc_block;

/* A block has failed if it asks for the last error, makes no kernel, or leaves its stream an error.
 */
const char *doc_block_failed(void);
wpl_kernel *doc_block_made(wpl_kernel *kernel);
#define wpl_last_error() doc_block_failed()
#define wpl_kernel_create(...) doc_block_made(wpl_kernel_create(__VA_ARGS__))

extern const doc_block doc_blocks[];
extern const size_t doc_block_count;

#endif
