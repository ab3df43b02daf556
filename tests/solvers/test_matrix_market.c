#include "support/gpu.h"

#include "io/matrix_market.h"

#include <stdio.h>

#define BANNER "%%MatrixMarket matrix "
#define GENERAL BANNER "coordinate real general\n"

static const char PATH[] = "test_matrix_market.mtx";

static wpl_result load(const char *bytes, size_t size, array *values) {
    FILE *file = fopen(PATH, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    const wpl_result result = matrix_market_load(PATH, values);
    remove(PATH);
    return result;
}

static void assert_reads(const char *text, uint64_t rows, uint64_t columns, const double *wanted) {
    array values;
    if (load(text, strlen(text), &values) != WPL_OK) fail_msg("%s", wpl_last_error());
    assert_true(values.shape.size[0] == rows && values.shape.size[1] == columns);
    for (size_t i = 0; i < rows * columns; i++)
        assert_true(((double *)values.data)[i] == wanted[i]);
    array_free(&values);
}

static void assert_refuses(const char *text, const char *reason) {
    array values;
    assert_int_not_equal(load(text, strlen(text), &values), WPL_OK);
    if (!strstr(wpl_last_error(), reason))
        fail_msg("\"%s\" lacks \"%s\"", wpl_last_error(), reason);
}

TEST(reads_each_kind) {
    assert_reads(GENERAL "2 3 4\n2 3 1.5\n1 2 -2e1\n2 3 .25\n2 1 1D1\n", 2, 3,
                 (double[]){0, -20, 0, 10, 0, 1.75});
    assert_reads(BANNER "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", 2, 2,
                 (double[]){1, 1, 1, 0});
    assert_reads(BANNER "coordinate integer symmetric\n2 2 2\n1 2 3\n1 2 4\n", 2, 2,
                 (double[]){0, 7, 7, 0});
    assert_reads(BANNER "coordinate real skew-symmetric\n2 2 1\n2 1 3\n", 2, 2,
                 (double[]){0, -3, 3, 0});
    assert_reads(BANNER "array real general\n2 3\n1\n2\n3\n4\n0\n6\n", 2, 3,
                 (double[]){1, 3, 0, 2, 4, 6});
    assert_reads(BANNER "array integer symmetric\n2 2\n1\n2\n3\n", 2, 2, (double[]){1, 2, 2, 3});
    assert_reads(BANNER "array real skew-symmetric\n3 3\n1\n2\n3\n", 3, 3,
                 (double[]){0, -1, -2, 1, 0, -3, 2, 3, 0});
    assert_reads(GENERAL "1 1 0\n", 1, 1, (double[]){0});
}

TEST(reads_files_as_people_save_them) {
    const double wanted[] = {0, 5};
    assert_reads("\xef\xbb\xbf%%MATRIXMARKET Matrix Coordinate REAL General\r\n% \xe9\r\n\r\n1 2 "
                 "1\r\n1 2 5E0\r\n",
                 1, 2, wanted);
    assert_reads("\n%MatrixMarket matrix coordinate real general \r\t1  2\t1\r%\r +1 02 +5. % five",
                 1, 2, wanted);
    char text[4000];
    snprintf(text, sizeof text, "%s%%%03000d\n1 2 1\n1 2 5\n\n\n", GENERAL, 0);
    assert_reads(text, 1, 2, wanted);
}

TEST(refuses_a_bad_header_with_its_line) {
    assert_refuses("", "line 1: expected a banner");
    assert_refuses("2 2 1\n1 1 1\n", "line 1: expected a banner");
    assert_refuses(BANNER "coordinate complex general\n",
                   "line 1: the field must be real, integer or pattern");
    assert_refuses(BANNER "array pattern general\n", "line 1: an array cannot be a pattern");
    assert_refuses(GENERAL "%\n2 2\n", "line 3: expected the numbers of rows, columns and entries");
    assert_refuses(GENERAL "-2 2 1\n", "line 2: the number of rows is -2, out of the range");
    assert_refuses(GENERAL "2 2 99999999999999999999\n", "line 2: the number of entries is");
    assert_refuses(GENERAL "1000000000 1000000000 1\n1 1 1\n",
                   "line 2: 1000000000 x 1000000000 is absurdly large");
    assert_refuses(BANNER "array real general\n100000 100000\n",
                   "line 2: a 100000 x 100000 array has more");
    assert_refuses(BANNER "array real symmetric\n2 3\n",
                   "line 2: a symmetric matrix must be square");
    assert_refuses(GENERAL "100000 100000 1\n1 1 1\n", "too large to hold as a dense matrix");
    array values;
    assert_int_equal(load("\xff\xfe%\0%\0", 6, &values), WPL_ERROR_FILE);
    assert_non_null(strstr(wpl_last_error(), "save it as UTF-8"));
}

TEST(refuses_a_bad_entry_with_its_line) {
    assert_refuses(GENERAL "9 9 1000000000\n1 1 1\n",
                   "line 3: the file is truncated: it ends after 1 of");
    assert_refuses(GENERAL "2 2 1\n1 1", "line 3: expected a row, a column and a value");
    assert_refuses(GENERAL "2 2 1\n0 1 1\n", "line 3: the row index is 0, out of the range 1 to 2");
    assert_refuses(GENERAL "2 2 1\n\n1 3 1\n", "line 4: the column index is 3");
    assert_refuses(GENERAL "2 2 1\n1.5 1 1\n", "line 3: the row index must be a whole number");
    assert_refuses(GENERAL "2 2 1\n1 1 1,5\n", "line 3: \"1,5\" is not a number");
    assert_refuses(GENERAL "2 2 1\n1 1 1e999\n", "line 3: 1e999 is too large");
    assert_refuses(GENERAL "2 2 1\n1 1 1\n2 2 1\n", "line 4: there are more than the 1 entries");
    assert_refuses(BANNER "coordinate real skew-symmetric\n2 2 1\n1 1 1\n",
                   "line 3: a skew-symmetric matrix has only zeros");
    assert_refuses(BANNER "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n",
                   "both (1, 2) and (2, 1) are given");
}

/* Whatever is cut off or overwritten, the file is read or refused with a line. */
TEST(survives_damage) {
    const char good[] = BANNER "coordinate real symmetric\n%\n3 3 3\n1 1 2.5\n3 1 -1e0\n2 2 4\n";
    for (uint64_t seed = 0; seed < 600; seed++) {
        char text[sizeof good];
        memcpy(text, good, sizeof good);
        text[random_u32(seed, 0) % sizeof good] = "\n %-9e\xff"[random_u32(seed, 1) % 8];
        array values;
        if (load(text, seed % 2 ? sizeof good - 1 : random_u32(seed, 2) % sizeof good, &values) ==
            WPL_OK)
            array_free(&values);
        else
            assert_non_null(strstr(wpl_last_error(), ".mtx: line "));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_kind), cmocka_unit_test(reads_files_as_people_save_them),
        cmocka_unit_test(refuses_a_bad_header_with_its_line),
        cmocka_unit_test(refuses_a_bad_entry_with_its_line), cmocka_unit_test(survives_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
