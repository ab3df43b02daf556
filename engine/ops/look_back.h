/* The host's side of look_back.glsl and recount.glsl, which scan and select share. */
#ifndef WPL_OPS_LOOK_BACK_H
#define WPL_OPS_LOOK_BACK_H

#include "recipe.h"
#include "tuning.h"

/* Where select leaves its count on the board. */
enum { WPL_BOARD_COUNT_OFFSET = 4 };

typedef struct wpl_look_back {
    const wpl_recipe *recipe;
    bool recounts; /* the recipe is for recount.glsl, and there is no board */
    wpl_knob threads, quads;
    uint32_t element_size; /* of what a tile holds */
    bool large_state;      /* a scan's, if it is segmented or of 64 bits */
    wpl_arg constants[3];  /* the kernel's own */

    wpl_kernel *kernel;
    wpl_buffer *board;
} wpl_look_back;

/* Whether `count` elements of this size are few enough for recount.glsl. */
bool wpl_suits_recount(wpl_stream *stream, uint64_t count, uint32_t element_size);

/* Sizes the walk's tiles and begins it, and makes the kernel and its board. */
void wpl_look_back_begin(wpl_look_back *look_back, wpl_walk *walk);

void wpl_look_back_launch(const wpl_look_back *look_back, wpl_walk *walk);

#endif
