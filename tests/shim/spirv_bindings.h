/* What a shader may do to its buffers, read from its SPIR-V without the engine's reflection. */
#ifndef TESTS_SPIRV_BINDINGS_H
#define TESTS_SPIRV_BINDINGS_H

#include <stddef.h>
#include <stdint.h>

/* A bit for each binding. All must be in set 0. */
typedef struct spirv_bindings {
    uint32_t read, written;
} spirv_bindings;

spirv_bindings spirv_find_bindings(const uint32_t *words, size_t count);

#endif
