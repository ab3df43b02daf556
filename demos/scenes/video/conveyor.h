/* Frames on their way through an enhancer. Uploads, kernels and downloads each have a stream, so
 * three frames are worked on at once; the engine orders the streams by the buffers they share. */
#ifndef SCENES_VIDEO_CONVEYOR_H
#define SCENES_VIDEO_CONVEYOR_H

#include "enhancer.h"

enum { CONVEYOR_SLOTS = 4, CONVEYOR_QUEUES = 2 };

typedef struct conveyor {
    const enhancer *work;
    wpl_stream *upload, *compute, *download;
    struct conveyor_slot {
        wpl_buffer *host_in, *in, *out, *host_out;
        wpl_event done;
    } slots[CONVEYOR_SLOTS];
    uint64_t sent, received;
} conveyor;

/* What it makes is freed with the device, which should have CONVEYOR_QUEUES queues. */
wpl_result conveyor_open(conveyor *belt, wpl_device *device, const enhancer *work);

static inline bool conveyor_is_full(const conveyor *belt) {
    return belt->sent - belt->received == CONVEYOR_SLOTS;
}

/* Where to put the next frame before sending it. The conveyor must not be full. */
uint8_t *conveyor_input(conveyor *belt);
wpl_result conveyor_send(conveyor *belt);

/* Waits for the oldest frame, which stays until its slot is sent again. NULL on failure. */
const uint8_t *conveyor_receive(conveyor *belt);

#endif
