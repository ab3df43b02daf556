/* Which barrier a command needs, from the bytes that it and the commands before it touch.
 *
 * Commands are numbered by position. Each resource is a row of intervals that remember the last
 * position at which each stage read and wrote them. A barrier orders everything before it, so all
 * that it leaves behind is one position for each pair of stages. */
#ifndef WPL_HAZARDS_H
#define WPL_HAZARDS_H

#include "resource.h"

typedef enum wpl_stage {
    WPL_STAGE_COMPUTE,
    WPL_STAGE_TRANSFER,
    WPL_STAGE_INDIRECT,

    WPL_STAGE_COUNT
} wpl_stage;

enum { WPL_ALL_STAGES = (1 << WPL_STAGE_COUNT) - 1 };

typedef struct wpl_access {
    wpl_resource *resource;
    uint64_t begin, end;
    wpl_stage stage;
    bool writes;
} wpl_access;

/* A bit for each stage. All zero is no barrier. */
typedef struct wpl_barrier {
    uint32_t from, to;
} wpl_barrier;

/* All zero is a valid start. */
typedef struct wpl_hazards {
    uint64_t position; /* of the last command */
    uint64_t finished; /* the GPU is done with everything up to here */
    uint64_t unknown;  /* at this position, anything may have been touched */
    /* [to][from]: up to where `to` waits for `from`, and up to where it sees its writes too. */
    uint64_t ordered[WPL_STAGE_COUNT][WPL_STAGE_COUNT], visible[WPL_STAGE_COUNT][WPL_STAGE_COUNT];
    struct wpl_history *histories; /* an open hash table; the size is a power of two */
    size_t size, used;
} wpl_hazards;

/* Notes the next command, and gives the barrier that must come before it. */
wpl_result wpl_hazards_add(wpl_hazards *hazards, const wpl_access *accesses, size_t count,
                           wpl_barrier *barrier);

/* Makes every later command wait for all that came before, whoever recorded it. */
void wpl_hazards_assume_unknown(wpl_hazards *hazards);

/* The last unfinished position that the accesses must follow, or 0: for another stream to ask. */
uint64_t wpl_hazards_last_conflict(const wpl_hazards *hazards, const wpl_access *accesses,
                                   size_t count);

void wpl_hazards_free(wpl_hazards *hazards);

static inline wpl_access wpl_buffer_access(wpl_buffer *buffer, uint64_t offset, uint64_t size,
                                           wpl_stage stage, bool writes) {
    const uint64_t begin = buffer->offset + offset;
    return (wpl_access){&buffer->owner->resource, begin, begin + size, stage, writes};
}

static inline wpl_access wpl_image_access(wpl_image *image, wpl_stage stage, bool writes) {
    return (wpl_access){&image->resource, 0, 1, stage, writes};
}

#endif
