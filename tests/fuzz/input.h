/* What the libFuzzer harnesses share. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include <warpline/warpline.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A folder of this process's own, and a file in it. The path lasts until the next call. */
const char *fuzz_folder(void);
const char *fuzz_file(const char *name, const void *data, size_t size);

/* A copy that ends with a zero, for free(). */
char *fuzz_text(const uint8_t *data, size_t size);

/* Ends the run with a finding unless the promise holds. */
void fuzz_require(bool holds, const char *promise);

/* Whether the call worked. If not, it must have said why. */
bool fuzz_accepted(wpl_result result);

#endif
