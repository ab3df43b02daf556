#include "numbers.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

static bool is_word(const char *text, const char *word) {
    return strcspn(text, ",") == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

/* Past spaces and the suffix of a GLSL literal. */
static bool at_end(const char *text) {
    text += *text && strchr("fFuU", *text);
    text += strspn(text, " ");
    return *text == ',' || *text == '\0';
}

static bool parse_real(const char *text, double *value) {
    *value = is_word(text, "true");
    if (is_word(text, "true") || is_word(text, "false")) return true;
    char *end;
    *value = strtod(text, &end);
    return end != text && at_end(end);
}

bool numbers_start(const char *text) {
    double value;
    return parse_real(text, &value);
}

/* Digits are read as an integer, since a double would round those of 64 bits. */
static bool parse_magnitude(const char *text, double value, uint64_t *magnitude) {
    text += strspn(text, " +-");
    char *end;
    errno = 0;
    *magnitude =
        strtoull(text, &end, text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 16 : 10);
    if (end != text && at_end(end)) return errno == 0;
    if (!(fabs(value) < 0x1p64) || value != floor(value)) return false;
    *magnitude = (uint64_t)fabs(value);
    return true;
}

static bool store_number(const char *text, double value, wpl_type type, void *to) {
    const array_dtype dtype = block_dtype(type);
    const array_dtype_info *info = array_dtype_get_info(dtype);
    if (info->kind == 'f') {
        array_set(dtype, to, 0, value);
        return !isinf(array_get(dtype, to, 0)) || isalpha((unsigned char)text[strspn(text, " +-")]);
    }
    uint64_t magnitude, most = type == WPL_BOOL ? 1 : UINT64_MAX >> (64 - 8 * info->size);
    if (info->kind == 'i') most = most / 2 + (value < 0);
    if (!parse_magnitude(text, value, &magnitude) || magnitude > most ||
        (value < 0 && info->kind != 'i'))
        return false;
    const uint64_t bits = value < 0 ? 0 - magnitude : magnitude;
    memcpy(to, &bits, info->size);
    return true;
}

static wpl_result pack_number(const char **text, wpl_type type, uint8_t *to) {
    const char *number = *text;
    const int length = (int)strcspn(number, ",");
    double value;
    *text += length + (number[length] == ',');
    if (!parse_real(number, &value))
        return wpl_fail(WPL_ERROR_ARGUMENT, "'%.*s' is not a number", length, number);
    if (store_number(number, value, type, to)) return WPL_OK;
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%.*s' does not fit the shader's type, %s", length, number,
                    wpl_type_name(type));
}

static wpl_result pack(const char **text, const wpl_layout *layout, uint8_t *to) {
    for (size_t i = 0; layout->element && (layout->length ? i < layout->length : **text != '\0');
         i++)
        WPL_TRY(pack(text, layout->element, to + i * layout->stride));
    for (uint32_t i = 0; i < layout->member_count; i++)
        WPL_TRY(pack(text, &layout->members[i], to + layout->members[i].offset));
    const size_t size = wpl_type_size(layout->type), stride = layout->matrix_stride;
    for (size_t column = 0; column < layout->columns; column++)
        for (size_t row = 0; row < layout->rows; row++)
            WPL_TRY(pack_number(text, layout->type,
                                to + (layout->row_major ? row * stride + column * size
                                                        : column * stride + row * size)));
    return WPL_OK;
}

wpl_result numbers_pack(const char *text, const wpl_layout *layout, array *bytes) {
    uint64_t count = 1;
    for (const char *c = text; *c; c++) count += *c == ',' && c[1];
    const wpl_layout *open = block_open_array(layout);
    const uint64_t fixed = block_scalar_count(layout);
    const uint64_t each = open ? block_scalar_count(open->element) : 0;
    const uint64_t length = each && count > fixed ? (count - fixed + each - 1) / each : 0;
    const uint64_t wanted = fixed + length * each;
    if (count != wanted)
        return wpl_fail(WPL_ERROR_ARGUMENT, "a %s takes %llu number%s, not %llu",
                        block_type_text(block_contents(layout)).text, (unsigned long long)wanted,
                        wanted == 1 ? "" : "s", (unsigned long long)count);
    const array_shape size = {1, {layout->size + (open ? length * open->stride : 0)}};
    WPL_TRY(array_create(bytes, array_type_of(ARRAY_U8), &size));
    return pack(&text, layout, bytes->data);
}

bool numbers_parse_sizes(const char *text, array_shape *sizes) {
    for (sizes->rank = 0; sizes->rank < ARRAY_MAX_RANK && isdigit((unsigned char)*text);) {
        char *end;
        sizes->size[sizes->rank++] = strtoull(text, &end, 10);
        if (*end == '\0') return true;
        if (!strchr("xX,", *end)) break;
        text = end + 1;
    }
    return false;
}
