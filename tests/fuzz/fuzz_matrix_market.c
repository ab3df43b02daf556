/* A Matrix Market file is refused, or gives compressed rows that a kernel can trust. */
#include "input.h"

#include "io/matrix_market.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sparse matrix;
    if (!fuzz_accepted(matrix_market_read(fuzz_file("a.mtx", data, size), &matrix))) return 0;
    bool sound = matrix.offsets[matrix.rows] == matrix.entries && matrix.entries <= size;
    for (uint32_t row = 0; row < matrix.rows; row++)
        for (uint32_t first = matrix.offsets[row], i = first; i < matrix.offsets[row + 1]; i++)
            sound = sound && matrix.indices[i] < matrix.columns &&
                    (i == first || matrix.indices[i - 1] < matrix.indices[i]);
    fuzz_require(sound, "columns within the matrix and in order");
    sparse_free(&matrix);
    return 0;
}
