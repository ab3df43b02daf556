/* From the records of a launch to messages and an error. */
#include "debug.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct line {
    char text[1024];
    size_t length;
} line;

WPL_PRINTF(2, 3) static void add(line *out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(out->text + out->length, sizeof out->text - out->length, format, values);
    va_end(values);
    out->length += strlen(out->text + out->length);
}

typedef struct conversion {
    int width, precision; /* negative: to the left; absent */
    bool zeros;
    char letter;
} conversion;

static int read_number(const char **at) {
    enum { MOST = 100 };
    int number = 0;
    while (isdigit((unsigned char)**at)) number = WPL_MIN(number, MOST) * 10 + *(*at)++ - '0';
    return WPL_MIN(number, MOST);
}

/* From after the percent sign. A value knows its own type and size, so "v3" and "l" mean nothing.
 */
static const char *read_conversion(const char *at, conversion *how) {
    const size_t flags = strspn(at, "-+ #0");
    const bool left = memchr(at, '-', flags) != NULL;
    how->zeros = !left && memchr(at, '0', flags);
    at += flags;
    how->width = (left ? -1 : 1) * read_number(&at);
    how->precision = *at == '.' ? (at++, read_number(&at)) : -1;
    if (*at == 'v') at += 1 + strspn(at + 1, "234");
    at += strspn(at, "lh");
    how->letter = (char)tolower((unsigned char)*at);
    at += *at != '\0';
    return at + (how->letter == 'u' && *at == 'l');
}

static void add_real(line *out, const conversion *how, double value) {
    if (how->letter == 'f')
        add(out, how->zeros ? "%0*.*f" : "%*.*f", how->width, how->precision, value);
    else if (how->letter == 'e' || how->letter == 'a')
        add(out, how->letter == 'e' ? "%*.*e" : "%*.*a", how->width, how->precision, value);
    else
        add(out, "%*.*g", how->width, how->precision, value);
}

/* Returns the words after the value's. */
static const uint32_t *add_value(line *out, const conversion *how, wpl_type type,
                                 const uint32_t *words) {
    union {
        uint64_t u64;
        int64_t i64;
        int32_t i32;
        double f64;
        float f32;
    } as = {0};
    memcpy(&as, words, wpl_type_size(type));
    const int digits = how->zeros ? how->width : how->precision;
    if (how->letter == 'x')
        add(out, "%*.*llx", how->width, digits, (unsigned long long)as.u64);
    else if (type == WPL_F32 || type == WPL_F64)
        add_real(out, how, type == WPL_F32 ? as.f32 : as.f64);
    else if (type == WPL_I32 || type == WPL_I64)
        add(out, "%*.*lld", how->width, digits, (long long)(type == WPL_I32 ? as.i32 : as.i64));
    else
        add(out, "%*.*llu", how->width, digits, (unsigned long long)as.u64);
    return words + wpl_type_size(type) / sizeof *words;
}

static void format_print(line *out, const wpl_site *site, const uint32_t *words) {
    uint32_t next = 0;
    for (const char *at = site->text; *at;) {
        if (at[0] != '%' || at[1] == '%' || next == site->value_count) {
            if (at[0] != '\n' || at[1]) add(out, "%c", at[0]); /* a message is a line already */
            at += 1 + (at[0] == '%' && at[1] == '%');
            continue;
        }
        conversion how;
        at = read_conversion(at + 1, &how);
        do {
            if (!site->values[next].starts_argument) add(out, ", ");
            words = add_value(out, &how, site->values[next++].type, words);
        } while (next < site->value_count && !site->values[next].starts_argument);
    }
}

/* By workgroup and invocation, and for one invocation in the order that it made them. */
static int compare_records(const void *left, const void *right) {
    static const uint32_t fields[] = {3, 2, 1, 6, 5, 4};
    const uint32_t *a = *(const uint32_t *const *)left, *b = *(const uint32_t *const *)right;
    for (size_t i = 0; i < WPL_COUNT(fields); i++)
        if (a[fields[i]] != b[fields[i]]) return a[fields[i]] < b[fields[i]] ? -1 : 1;
    return (a > b) - (a < b);
}

static uint32_t sort_records(const wpl_debug *debug, const uint32_t *words, bool prints,
                             const uint32_t **records) {
    const uint32_t total = words[prints ? WPL_DEBUG_PRINTS : WPL_DEBUG_FAILURES];
    const uint32_t most = prints ? WPL_KEPT_PRINTS : WPL_KEPT_FAILURES;
    uint32_t count = 0;
    for (uint32_t i = 0; i < WPL_MIN(total, most); i++) {
        records[count] = words + wpl_debug_records(debug, prints) + (size_t)i * debug->record_words;
        count += records[count][WPL_RECORD_SITE] < debug->site_count; /* a wild write may hit it */
    }
    qsort(records, count, sizeof *records, compare_records);
    return count;
}

static const char *at_least(uint32_t count) { return count >= WPL_MOST_COUNTED ? "at least " : ""; }

static void deliver_prints(const wpl_debug *debug, const uint32_t *words, const char *kernel) {
    const uint32_t *records[WPL_KEPT_PRINTS];
    const uint32_t count = sort_records(debug, words, true, records),
                   total = words[WPL_DEBUG_PRINTS];
    for (uint32_t i = 0; i < count; i++) {
        line out = {"", 0};
        format_print(&out, &debug->sites[records[i][WPL_RECORD_SITE]],
                     records[i] + WPL_RECORD_VALUES);
        wpl_tell(debug->listener, "%s", out.text);
    }
    if (total > count)
        wpl_tell(debug->listener, "%s: %s%u more prints were cut off", kernel, at_least(total),
                 total - count);
}

static void add_place(line *out, const wpl_site *site, const uint32_t *values, const char *kernel) {
    const char *file = site->file ? site->file : "";
    const size_t folder = strlen(file) - WPL_MIN(strlen(file), strlen(kernel));
    if (*file && strcmp(file + folder, kernel) != 0) add(out, "%s: ", kernel);
    const uint32_t number = site->kind == WPL_SITE_ASSERT && !site->line ? values[0] : site->line;
    add(out, "%s", *file ? file : kernel);
    if (number) add(out, ":%u", number);
}

static void add_access(line *out, const wpl_program *program, const wpl_site *site,
                       const uint32_t *values) {
    const char *argument = site->text;
    for (uint32_t i = program->binding_count; site->in_binding && i-- > 0;) {
        const wpl_parameter *parameter = &program->info.parameters[i];
        if (parameter->set == site->set && parameter->binding == site->binding)
            argument = parameter->name;
    }
    const long long index =
        site->values[0].type == WPL_I32 ? (long long)(int32_t)values[0] : values[0];
    add(out, "out-of-range %s '%.*s': %s[%lld] with a length of %u",
        site->kind == WPL_SITE_WRITE ? "write to" : "read of", (int)strcspn(argument, "["),
        argument, site->text, index, values[1]);
}

static wpl_result read_records(const uint32_t *words, size_t size, const char *kernel, void *user) {
    const wpl_debug *debug = user;
    (void)size;
    if (debug->listener.on_message) deliver_prints(debug, words, kernel);
    const uint32_t *records[WPL_KEPT_FAILURES];
    if (sort_records(debug, words, false, records) == 0) return WPL_OK;

    const wpl_site *site = &debug->sites[records[0][WPL_RECORD_SITE]];
    const uint32_t *group = records[0] + WPL_RECORD_GROUP,
                   *invocation = records[0] + WPL_RECORD_INVOCATION;
    const uint32_t *values = records[0] + WPL_RECORD_VALUES, total = words[WPL_DEBUG_FAILURES];
    line out = {"", 0};
    add_place(&out, site, values, kernel);
    add(&out, site->kind == WPL_SITE_ASSERT ? ": assertion failed" : ": ");
    if (site->kind != WPL_SITE_ASSERT) add_access(&out, debug->program, site, values);
    add(&out, ", in workgroup (%u, %u, %u), invocation (%u, %u, %u)", group[0], group[1], group[2],
        invocation[0], invocation[1], invocation[2]);
    if (total > 1) add(&out, "; %s%u failures in all", at_least(total), total);
    return wpl_fail(WPL_ERROR_KERNEL, "%s", out.text);
}

void wpl_debug_attach(wpl_program *program) {
    wpl_debug *debug = program->debug;
    bool prints = false;
    for (uint32_t i = 0; i < debug->site_count; i++)
        prints |= debug->sites[i].kind == WPL_SITE_PRINT;
    const size_t words =
        wpl_debug_records(debug, true) + (prints ? WPL_KEPT_PRINTS * debug->record_words : 0);
    debug->argument = wpl_status("wpl_debug", words * sizeof(uint32_t), read_records, debug);
    const wpl_parameter *bindings = program->info.parameters;
    while (bindings[debug->parameter].set != 0 ||
           bindings[debug->parameter].binding != debug->binding)
        debug->parameter++;
}
