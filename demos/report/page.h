/* Self-contained HTML pages, light and dark, with no script. The caller writes the body, with the
 * classes of page.css: `lead`, `note`, `grid` (columns that stack on a phone), `card`, `scroll`. */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include <stdio.h>

void page_begin(FILE *out, const char *title);
void page_end(FILE *out);

/* Text that stays text, in an element or a quoted attribute. */
void page_text(FILE *out, const char *text);

/* <tag>text</tag>, where the tag may carry attributes: "p class='lead'". */
void page_element(FILE *out, const char *tag, const char *text);

/* GLSL, highlighted, in a box that scrolls. */
void page_source(FILE *out, const char *caption, const char *glsl);

/* The text of a style sheet in this folder. */
const char *page_style(const char *file);

#endif
