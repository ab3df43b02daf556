#include "page.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char *const styles[][2] = {
#define TEXT(file, text) {file, text},
#include "report_styles.texts"
#undef TEXT
};

const char *page_style(const char *file) {
    for (size_t i = 0; i < sizeof styles / sizeof *styles; i++)
        if (strcmp(styles[i][0], file) == 0) return styles[i][1];
    return "";
}

static void put_escaped(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            fprintf(out, "&#%d;", text[i]);
        else if ((unsigned char)text[i] >= ' ' || text[i] == '\n' || text[i] == '\t')
            fputc(text[i], out);
    }
}

void page_text(FILE *out, const char *text) { put_escaped(out, text, strlen(text)); }

static void put_element(FILE *out, const char *tag, const char *text, size_t length) {
    fprintf(out, "<%s>", tag);
    put_escaped(out, text, length);
    fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

void page_element(FILE *out, const char *tag, const char *text) {
    put_element(out, tag, text, strlen(text));
    fputc('\n', out);
}

void page_begin(FILE *out, const char *title) {
    fputs("<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
          "<meta name='viewport' content='width=device-width, initial-scale=1'>\n",
          out);
    page_element(out, "title", title);
    fprintf(out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n", page_style("chart.css"),
            page_style("page.css"));
    page_element(out, "h1", title);
}

void page_end(FILE *out) { fputs("</main>\n</body>\n</html>\n", out); }

static bool is_keyword(const char *word, size_t length) {
    static const char keywords[] =
        " bool break buffer bvec2 bvec3 bvec4 case const continue do double dvec2 dvec3 dvec4 else"
        " false float for if in inout int ivec2 ivec3 ivec4 layout mat2 mat3 mat4 out readonly"
        " restrict return sampler2D shared struct switch true uint uniform uvec2 uvec3 uvec4 vec2"
        " vec3 vec4 void while writeonly ";
    for (const char *space = keywords; space[1]; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, word, length) == 0 && space[length + 1] == ' ') return true;
    return false;
}

/* The length of the token at `text`, and the tag that colours it, or NULL. */
static size_t next_token(const char *text, const char **tag) {
    *tag = "i";
    if (strncmp(text, "//", 2) == 0) return strcspn(text, "\n");
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end - text) + 2 : strlen(text);
    }
    size_t length = *text == '#';
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    *tag = *text == '#' || (length > 0 && is_keyword(text, length)) ? "b" : NULL;
    return length > 0 ? length : 1;
}

void page_source(FILE *out, const char *caption, const char *glsl) {
    fputs("<figure class='source'>", out);
    page_element(out, "figcaption", caption);
    fputs("<pre tabindex='0'>", out);
    while (*glsl) {
        const char *tag;
        const size_t length = next_token(glsl, &tag);
        if (tag)
            put_element(out, tag, glsl, length);
        else
            put_escaped(out, glsl, length);
        glsl += length;
    }
    fputs("</pre></figure>\n", out);
}
