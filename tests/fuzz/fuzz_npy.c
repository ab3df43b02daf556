/* A .npy file is refused, or survives being written and read again. */
#include "input.h"

#include "io/npy.h"

static void require_round_trip(const array *values) {
    FILE *file = tmpfile();
    array again = {0};
    npy_write_header(file, values);
    fwrite(values->data, 1, array_size(values), file);
    rewind(file);
    fuzz_require(npy_read(file, &again) == WPL_OK && array_size(&again) == array_size(values) &&
                     memcmp(again.data, values->data, array_size(values)) == 0,
                 "the same array after saving it");
    array_free(&again);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    array values;
    if (!fuzz_accepted(array_load(fuzz_file("a.npy", data, size), &values))) return 0;
    fuzz_require(array_size(&values) < size, "no more values than the file holds");
    require_round_trip(&values);
    array_free(&values);
    return 0;
}
