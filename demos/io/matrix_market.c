#include "matrix_market.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LONGEST_LINE = 1024, /* the format's own limit; comments may be longer */
    MOST_WORDS = 5,
    MOST_ENTRIES = 1 << 30, /* and rows, and columns */
    /* Past this many rows or columns there must be an entry for every few, as in any real matrix.
     */
    MOST_UNBACKED = 1 << 24,
    ROWS_TO_AN_ENTRY = 16
};

typedef struct reader {
    const char *path;
    FILE *file;
    unsigned long long line;
    char text[LONGEST_LINE + 1];
    char *words[MOST_WORDS + 1]; /* of the line, in lower case */
    int word_count;              /* 0 at the end of the file */

    bool is_array, is_pattern;
    int mirror; /* what an entry is multiplied by across the diagonal: 0 for a general matrix */
    uint32_t rows, columns;
    uint64_t promised;

    sparse_entry *entries;
    size_t count, capacity;
} reader;

WPL_PRINTF(2, 3) static bool refuse(const reader *in, const char *format, ...) {
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    wpl_fail(WPL_ERROR_FILE, "%s: line %llu: %s", in->path, in->line, reason);
    return false;
}

/* Ends lines at LF, CRLF or CR. */
static int next_character(FILE *file) {
    const int character = getc(file);
    if (character != '\r') return character;
    const int after = getc(file);
    if (after != '\n') ungetc(after, file);
    return '\n';
}

static bool read_line(reader *in, int character, bool keep_comments) {
    size_t length = 0;
    bool in_comment = false;
    for (in->line++; character != '\n' && character != EOF; character = next_character(in->file)) {
        if (character == 0)
            return refuse(in, "this is not plain text: unpack it, or save it as UTF-8");
        in_comment |= character == '%' && !keep_comments;
        const bool blank = isspace(character),
                   after_blank = length == 0 || in->text[length - 1] == ' ';
        if (in_comment || (blank && after_blank)) continue;
        if (length == LONGEST_LINE)
            return refuse(in, "it is longer than %d characters", LONGEST_LINE);
        in->text[length++] = (char)(blank ? ' ' : tolower(character));
        if (length == 3 && memcmp(in->text, "\xef\xbb\xbf", 3) == 0)
            length = 0; /* a byte order mark */
    }
    in->text[length] = 0;
    return true;
}

/* Goes on to the next line that has any. */
static bool read_words(reader *in, bool keep_comments) {
    for (in->word_count = 0; in->word_count == 0;) {
        const int first = next_character(in->file);
        if (first == EOF) return !ferror(in->file) || refuse(in, "%s", strerror(errno));
        if (!read_line(in, first, keep_comments)) return false;
        for (char *rest = in->text; *rest && in->word_count <= MOST_WORDS;) {
            in->words[in->word_count++] = rest;
            rest += strcspn(rest, " ");
            if (*rest) *rest++ = 0;
        }
    }
    return true;
}

static bool is(const char *word, const char *wanted) { return strcmp(word, wanted) == 0; }

static bool read_banner(reader *in) {
    if (!read_words(in, true)) return false;
    in->line += in->line == 0;
    if (in->word_count != MOST_WORDS ||
        !is(in->words[0] + strspn(in->words[0], "%"), "matrixmarket"))
        return refuse(
            in, "expected a banner such as \"%%%%MatrixMarket matrix coordinate real general\"");
    const char *object = in->words[1], *format = in->words[2], *field = in->words[3],
               *symmetry = in->words[4];
    if (!is(object, "matrix")) return refuse(in, "expected \"matrix\", not \"%.40s\"", object);

    in->is_array = is(format, "array");
    if (!in->is_array && !is(format, "coordinate"))
        return refuse(in, "the format must be coordinate or array, not \"%.40s\"", format);
    in->is_pattern = is(field, "pattern");
    if (!in->is_pattern && !is(field, "real") && !is(field, "double") && !is(field, "integer") &&
        !is(field, "unsigned-integer"))
        return refuse(in, "the field must be real, integer or pattern, not \"%.40s\"", field);
    if (in->is_pattern && in->is_array) return refuse(in, "an array cannot be a pattern");
    in->mirror =
        (is(symmetry, "symmetric") || is(symmetry, "hermitian")) - is(symmetry, "skew-symmetric");
    return in->mirror || is(symmetry, "general") ||
           refuse(in, "the symmetry must be general, symmetric or skew-symmetric, not \"%.40s\"",
                  symmetry);
}

static bool parse_count(const reader *in, const char *word, const char *what, uint32_t least,
                        uint32_t most, uint32_t *count) {
    char *end;
    const long long value = strtoll(word, &end, 10);
    *count = (uint32_t)value;
    if (*end) return refuse(in, "the %s must be a whole number, not \"%.40s\"", what, word);
    return (value >= least && value <= most) ||
           refuse(in, "the %s is %.40s, out of the range %u to %u", what, word, least, most);
}

static bool parse_value(const reader *in, char *word, double *value) {
    char *end;
    errno = 0;
    *value = strtod(word, &end);
    if (*end == 'd' && end > word) { /* Fortran's exponent */
        *end = 'e';
        *value = strtod(word, &end);
    }
    if (*end) return refuse(in, "\"%.40s\" is not a number", word);
    return errno != ERANGE || !isinf(*value) || refuse(in, "%.40s is too large for f64", word);
}

static bool read_sizes(reader *in) {
    if (!read_words(in, false)) return false;
    if (in->word_count != (in->is_array ? 2 : 3))
        return refuse(in, "expected the numbers of rows%s",
                      in->is_array ? " and columns" : ", columns and entries");
    uint32_t entries = 0;
    if (!parse_count(in, in->words[0], "number of rows", 0, MOST_ENTRIES, &in->rows) ||
        !parse_count(in, in->words[1], "number of columns", 0, MOST_ENTRIES, &in->columns) ||
        (!in->is_array &&
         !parse_count(in, in->words[2], "number of entries", 0, MOST_ENTRIES, &entries)))
        return false;
    const uint64_t rows = in->rows, columns = in->columns,
                   longest = rows > columns ? rows : columns;
    if (in->mirror && rows != columns)
        return refuse(in, "a symmetric matrix must be square, not %u x %u", in->rows, in->columns);

    in->promised = entries;
    if (in->is_array)
        in->promised =
            in->mirror ? rows * (rows + 1) / 2 - (in->mirror < 0) * rows : rows * columns;
    if (in->promised > MOST_ENTRIES)
        return refuse(in, "a %u x %u array has more than the %d values that can be read", in->rows,
                      in->columns, MOST_ENTRIES);
    return longest <= MOST_UNBACKED || longest <= ROWS_TO_AN_ENTRY * in->promised ||
           refuse(in, "%u x %u is absurdly large for %u entries", in->rows, in->columns,
                  (uint32_t)in->promised);
}

static bool keep(reader *in, sparse_entry entry) {
    if (in->count == in->capacity) {
        in->capacity = in->capacity ? 2 * in->capacity : 1024;
        sparse_entry *more = realloc(in->entries, in->capacity * sizeof *more);
        if (!more) return refuse(in, "out of memory");
        in->entries = more;
    }
    in->entries[in->count++] = entry;
    return true;
}

static bool parse_place(const reader *in, sparse_entry *entry) {
    if (!parse_count(in, in->words[0], "row index", 1, in->rows, &entry->row) ||
        !parse_count(in, in->words[1], "column index", 1, in->columns, &entry->column))
        return false;
    entry->row--, entry->column--;
    return true;
}

/* An array goes down its columns: all of each, or the part on or below the diagonal. */
static uint32_t top_of(const reader *in, uint32_t column) {
    return in->mirror ? column + (in->mirror < 0) : 0;
}

static bool read_entries(reader *in) {
    const int words = in->is_array ? 1 : in->is_pattern ? 2 : 3;
    sparse_entry entry = {.row = top_of(in, 0), .value = 1};
    for (uint32_t done = 0; done < in->promised; done++) {
        if (!read_words(in, false)) return false;
        if (in->word_count == 0)
            return refuse(in, "the file is truncated: it ends after %u of %u entries", done,
                          (uint32_t)in->promised);
        if (in->word_count != words)
            return refuse(in, "expected %s",
                          (const char *[]){"one value", "a row and a column",
                                           "a row, a column and a value"}[words - 1]);
        if (!in->is_array && !parse_place(in, &entry)) return false;
        if (!in->is_pattern && !parse_value(in, in->words[words - 1], &entry.value)) return false;
        if (in->mirror < 0 && entry.row == entry.column && entry.value != 0)
            return refuse(in, "a skew-symmetric matrix has only zeros on its diagonal");
        if (entry.value != 0 && !keep(in, entry)) return false;
        if (in->is_array && ++entry.row == in->rows) entry.row = top_of(in, ++entry.column);
    }
    return read_words(in, false) &&
           (in->word_count == 0 ||
            refuse(in, "there are more than the %u entries that the header gives",
                   (uint32_t)in->promised));
}

/* Adds what lies across the diagonal. A file that has both (i, j) and (j, i) is not what it says,
 * and to sum them would double the matrix unnoticed. */
static bool mirror_entries(reader *in, const sparse *stored) {
    in->count = 0;
    for (uint32_t row = 0; row < stored->rows; row++)
        for (uint32_t i = stored->offsets[row]; i < stored->offsets[row + 1]; i++) {
            const uint32_t column = stored->indices[i];
            const double value = stored->values[i];
            if (!keep(in, (sparse_entry){row, column, value})) return false;
            if (column == row) continue;
            if (column > row && sparse_at(stored, column, row) != 0) {
                in->line = 1;
                return refuse(
                    in,
                    "the banner promises one triangle, but both (%u, %u) and (%u, %u) are given",
                    row + 1, column + 1, column + 1, row + 1);
            }
            if (!keep(in, (sparse_entry){column, row, in->mirror * value})) return false;
        }
    return true;
}

static bool compress(const reader *in, sparse *matrix) {
    return sparse_from_entries(matrix, in->rows, in->columns, in->entries, (uint32_t)in->count) ==
           WPL_OK;
}

wpl_result matrix_market_read(const char *path, sparse *matrix) {
    *matrix = (sparse){0};
    reader in = {.path = path, .file = fopen(path, "rb")};
    if (!in.file) return wpl_fail(WPL_ERROR_FILE, "%s: %s", path, strerror(errno));
    bool read = read_banner(&in) && read_sizes(&in) && read_entries(&in) && compress(&in, matrix);
    if (read && in.mirror) {
        read = mirror_entries(&in, matrix);
        sparse_free(matrix);
        read = read && compress(&in, matrix);
    }
    fclose(in.file);
    free(in.entries);
    return read ? WPL_OK : wpl_last_result();
}

wpl_result matrix_market_load(const char *path, array *values) {
    sparse matrix;
    wpl_result result = matrix_market_read(path, &matrix);
    if (result != WPL_OK) return result;
    if ((uint64_t)matrix.rows * matrix.columns > MOST_ENTRIES)
        result = wpl_fail(
            WPL_ERROR_LIMIT,
            "%s: %u x %u is too large to hold as a dense matrix, which has at most %d values", path,
            matrix.rows, matrix.columns, MOST_ENTRIES);
    else
        result = array_create(values, array_type_of(ARRAY_F64),
                              &(array_shape){2, {matrix.rows, matrix.columns}});
    for (size_t row = 0; result == WPL_OK && row < matrix.rows; row++)
        for (uint32_t i = matrix.offsets[row]; i < matrix.offsets[row + 1]; i++)
            ((double *)values->data)[row * matrix.columns + matrix.indices[i]] = matrix.values[i];
    sparse_free(&matrix);
    return result;
}

bool is_matrix_market(const char *path) {
    const char *ending = strrchr(path, '.');
    char lower[sizeof ".mtx"] = "";
    if (ending && strlen(ending) < sizeof lower)
        for (size_t i = 0; ending[i]; i++) lower[i] = (char)tolower((unsigned char)ending[i]);
    return is(lower, ".mtx") || is(lower, ".mm") || strstr(path, ".mtx.gz");
}
