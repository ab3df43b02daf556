#include "directives.h"

#include <stdio.h>

static size_t break_length(const char *at) {
    return at[0] == '\r' ? 1 + (size_t)(at[1] == '\n') : at[0] == '\n';
}

static const char *skip_continuations(const char *at, wpl_line *line) {
    for (; at[0] == '\\' && break_length(at + 1); line->breaks++) at += 1 + break_length(at + 1);
    return at;
}

static const char *skip_comment(const char *at, wpl_line *line) {
    if (at[1] == '/') {
        while (*(at = skip_continuations(at, line)) && !break_length(at)) at++;
        return at;
    }
    for (at += 2; *at; at += break_length(at) ? break_length(at) : 1) {
        if (at[0] == '*' && at[1] == '/') return at + 2;
        line->breaks += break_length(at) > 0;
    }
    line->open_comment = true;
    return at;
}

/* Copies what fits of the line's code, with a space for each comment, and sets its end. */
static void read_code(wpl_line *line, char *code, size_t size) {
    const char *at = line->start;
    size_t length = 0;
    bool quoted = false;
    while (*(at = skip_continuations(at, line)) && !break_length(at)) {
        char c = *at;
        if (!quoted && c == '/' && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(at, line);
            c = ' ';
        } else {
            line->beyond_ascii |= !quoted && (unsigned char)c >= 0x80;
            quoted ^= c == '"' && (at == line->start || at[-1] != '\\');
            at++;
        }
        if (c == '\t' || c == '\v' || c == '\f') c = ' ';
        if (length + 1 < size && (c != ' ' || length > 0)) code[length++] = c;
    }
    while (length > 0 && code[length - 1] == ' ') length--;
    code[length] = '\0';
    line->breaks += *at != '\0';
    line->end = at + break_length(at);
}

bool wpl_read_line(const char *start, wpl_line *line) {
    char code[sizeof line->operand];
    line->start = start;
    line->breaks = 0;
    line->open_comment = line->beyond_ascii = false;
    read_code(line, code, sizeof code);
    line->blank = code[0] == '\0';
    line->directive[0] = line->operand[0] = '\0';
    if (code[0] == '#') {
        const char *word = code + 1 + strspn(code + 1, " ");
        const size_t length = strspn(word, "abcdefghijklmnopqrstuvwxyz_");
        snprintf(line->directive, sizeof line->directive, "%.*s", (int)length, word);
        strcpy(line->operand, word + length + strspn(word + length, " "));
    }
    return *start != '\0';
}

static bool read_code_line(const char *start, wpl_line *line) {
    while (wpl_read_line(start, line) && line->blank) start = line->end;
    return !line->blank;
}

void wpl_find_guard(const char *text, char macro[WPL_MACRO_SIZE], bool *once) {
    wpl_line first, line;
    macro[0] = '\0';
    read_code_line(text, &first);
    *once = strcmp(first.directive, "pragma") == 0 && strcmp(first.operand, "once") == 0;
    const size_t length = strlen(first.operand);
    if (strcmp(first.directive, "ifndef") != 0 || length >= WPL_MACRO_SIZE) return;
    read_code_line(first.end, &line);
    if (strcmp(line.directive, "define") != 0 || strcspn(line.operand, " ") != length ||
        strncmp(line.operand, first.operand, length) != 0)
        return;

    int depth = 1;
    while (depth > 0 && read_code_line(line.end, &line)) {
        depth += (strncmp(line.directive, "if", 2) == 0) - (strcmp(line.directive, "endif") == 0);
        if (depth == 1 && strncmp(line.directive, "el", 2) == 0) return;
    }
    if (depth == 0 && !read_code_line(line.end, &line)) strcpy(macro, first.operand);
}
