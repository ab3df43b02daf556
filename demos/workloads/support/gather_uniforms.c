/* Reads a gather kernel's uniform declarations, and the values given for them. */
#include "gather.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct token {
    const char *text;
    size_t length; /* 0 at the end */
} token;

static token after(token previous) {
    const char *text = previous.text + previous.length;
    for (;;) {
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (end)
            text = end + 2;
        else if (strncmp(text, "/*", 2) == 0)
            text += strlen(text);
        else if (strncmp(text, "//", 2) == 0)
            text += strcspn(text, "\r\n");
        else if (isspace((unsigned char)*text))
            text++;
        else
            break;
    }
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return (token){text, length ? length : *text != 0};
}

static bool is(token word, const char *text) {
    return strlen(text) == word.length && strncmp(word.text, text, word.length) == 0;
}

static wpl_result declare(gather_kernel *kernel, token type, token name) {
    static const char *const types[] = {"float", "vec2",  "vec3",  "vec4",
                                        "int",   "ivec2", "ivec3", "ivec4"};
    const bool sampler = is(type, "sampler2D");
    size_t which = 0;
    while (which < WPL_COUNT(types) && !is(type, types[which])) which++;
    const token next = after(name);
    if ((!sampler && which == WPL_COUNT(types)) || !(is(next, ",") || is(next, ";")) ||
        name.length >= GATHER_NAME_SIZE)
        return wpl_fail(
            WPL_ERROR_UNSUPPORTED,
            "cannot set 'uniform %.*s %.*s': a uniform is a sampler2D, float, int, vecN or "
            "ivecN, with a short name and no array, block or initial value",
            (int)type.length, type.text, (int)name.length, name.text);
    if (sampler ? kernel->input_count == GATHER_MAX_INPUTS
                : kernel->value_count == GATHER_MAX_VALUES)
        return wpl_fail(WPL_ERROR_LIMIT, "a kernel has at most %d samplers and %d other uniforms",
                        GATHER_MAX_INPUTS, GATHER_MAX_VALUES);
    if (!sampler)
        kernel->values[kernel->value_count] =
            (gather_value){.integer = which >= 4, .count = which % 4 + 1};
    snprintf(sampler ? kernel->inputs[kernel->input_count++]
                     : kernel->values[kernel->value_count++].name,
             GATHER_NAME_SIZE, "%.*s", (int)name.length, name.text);
    return WPL_OK;
}

static wpl_result read_declarations(gather_kernel *kernel) {
    for (token word = after((token){kernel->source, 0}); word.length; word = after(word)) {
        if (!is(word, "uniform")) continue;
        token type = after(word);
        if (is(type, "highp") || is(type, "mediump") || is(type, "lowp")) type = after(type);
        for (word = type; !is(word, ";"); word = after(after(word)))
            if (declare(kernel, type, after(word)) != WPL_OK) return wpl_last_result();
    }
    return WPL_OK;
}

static wpl_result read_numbers(gather_value *value, const char *text) {
    for (size_t i = 0; i < value->count; i++) {
        char *end;
        const double number = strtod(text, &end);
        const bool fits = value->integer ? number == rint(number) && fabs(number) <= INT32_MAX
                                         : fabs(number) <= FLT_MAX;
        if (end == text || !fits || *end != (i + 1 < value->count ? ',' : 0))
            return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' takes %zu %snumber%s", value->name,
                            value->count, value->integer ? "whole " : "",
                            value->count > 1 ? "s, joined by commas" : "");
        if (value->integer)
            value->as.ints[i] = (int32_t)number;
        else
            value->as.floats[i] = (float)number;
        text = end + 1;
    }
    value->given = true;
    return WPL_OK;
}

static wpl_result read_setting(gather_kernel *kernel, const char *setting) {
    const token name = {setting, strcspn(setting, "=")};
    for (size_t i = 0; i < kernel->value_count && setting[name.length]; i++)
        if (is(name, kernel->values[i].name))
            return read_numbers(&kernel->values[i], setting + name.length + 1);
    return wpl_fail(WPL_ERROR_ARGUMENT, "'%s' is not NAME=NUMBER for one of the kernel's uniforms",
                    setting);
}

wpl_result gather_read_uniforms(gather_kernel *kernel, const char *const *settings, size_t count) {
    if (read_declarations(kernel) != WPL_OK) return wpl_last_result();
    for (size_t i = 0; i < count; i++)
        if (read_setting(kernel, settings[i]) != WPL_OK) return wpl_last_result();
    for (size_t i = 0; i < kernel->value_count; i++) {
        const gather_value *value = &kernel->values[i];
        if (!value->given &&
            !(strcmp(value->name, "size") == 0 && value->integer && value->count == 2))
            return wpl_fail(WPL_ERROR_ARGUMENT, "the uniform '%s' needs a value: add %s=NUMBER%s",
                            value->name, value->name, value->count > 1 ? ",NUMBER..." : "");
    }
    return WPL_OK;
}
