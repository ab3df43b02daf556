#include "overlay.h"

#include <stb_easy_font.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MARGIN = 6, LINE_HEIGHT = 11, SECOND_COLUMN = 64, MAX_QUADS = 2048 };

/* As stb_easy_font writes them: each quad is an upright rectangle. */
typedef struct vertex {
    float x, y, z;
    uint8_t colour[4];
} vertex;

static void draw_words(overlay *panel, int x, int y, const char *start, size_t length) {
    static vertex quads[MAX_QUADS][4];
    char words[128];
    snprintf(words, sizeof words, "%.*s", (int)length, start);
    const int count = stb_easy_font_print((float)x, (float)y, words, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++)
        for (int row = (int)quads[i][0].y; row < (int)quads[i][2].y && row < OVERLAY_HEIGHT; row++)
            for (int column = (int)quads[i][0].x;
                 column < (int)quads[i][2].x && column < OVERLAY_WIDTH; column++)
                panel->ink[row][column] = UINT8_MAX;
    const uint32_t right = (uint32_t)(x + stb_easy_font_width(words) + MARGIN);
    if (right > panel->width) panel->width = right < OVERLAY_WIDTH ? right : OVERLAY_WIDTH;
}

void overlay_draw(overlay *panel, const char *text) {
    memset(panel, 0, sizeof *panel);
    int x = MARGIN, y = MARGIN;
    while (*text && y + LINE_HEIGHT + MARGIN < OVERLAY_HEIGHT) {
        const size_t length = strcspn(text, "\t\n");
        draw_words(panel, x, y, text, length);
        const bool same_line = text[length] == '\t';
        x = same_line ? SECOND_COLUMN : MARGIN;
        y += same_line ? 0 : LINE_HEIGHT;
        text += length + (text[length] != '\0');
    }
    panel->height = (uint32_t)y + MARGIN / 2;
}
