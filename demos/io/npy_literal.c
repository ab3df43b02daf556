/* A header's Python differs from JSON only in its spelling, so it is respelled for jansson. */
#include "npy.h"

#include <ctype.h>
#include <stdlib.h>

enum { LONGEST_RESPELLING = 6 }; /* one byte can become \u00XX */

/* Returns the place of the closing quote. */
static const char *respell_string(const char *in, const char *end, bool latin1, char **out) {
    const char quote = *in++;
    *(*out)++ = '"';
    for (; in < end && *in != quote; in++) {
        const bool escaped = *in == '\\' && in + 1 < end;
        in += escaped;
        const unsigned char c = (unsigned char)*in;
        if (escaped && c == 'x')
            *out += sprintf(*out, "\\u00");
        else if (c == '"' || c == '\'' || (latin1 && c >= 0x80))
            *out += sprintf(*out, "\\u%04x", c);
        else
            *out += sprintf(*out, escaped ? "\\%c" : "%c", c);
    }
    *(*out)++ = '"';
    return in;
}

json_t *npy_parse_literal(const char *text, size_t size, bool latin1) {
    char *json = malloc(LONGEST_RESPELLING * size + 2), *out = json;
    if (!json) return NULL;
    for (const char *in = text, *end = text + size; in < end; in += in < end) {
        const char c = *in;
        if (c == '\'' || c == '"') {
            in = respell_string(in, end, latin1, &out);
        } else if (c == ')' || c == ']' || c == '}') {
            out -= out > json && out[-1] == ',';
            *out++ = c == '}' ? '}' : ']';
        } else if (c == 'u' && in + 1 < end && in[1] == '\'') {
            continue; /* Python 2 wrote u'name', and 3L */
        } else if (c != 'L' && !isspace((unsigned char)c)) {
            *out++ = (char)(c == '(' ? '[' : tolower((unsigned char)c));
        }
    }
    json_t *value = json_loadb(json, (size_t)(out - json), JSON_REJECT_DUPLICATES, NULL);
    free(json);
    return value;
}
