#include "conveyor.h"

static wpl_buffer *frame_buffer(wpl_device *device, const frame_layout *layout, bool mapped) {
    return wpl_buffer_create(device, &(wpl_buffer_desc){.size = layout->bytes, .mapped = mapped});
}

wpl_result conveyor_open(conveyor *belt, wpl_device *device, const enhancer *work) {
    const wpl_stream_desc copies = {.transfers_only = true};
    *belt = (conveyor){.work = work,
                       .upload = wpl_stream_create(device, &copies),
                       .compute = wpl_device_stream(device),
                       .download = wpl_stream_create(device, &copies)};
    if (!belt->upload || !belt->download) return wpl_last_result();
    for (struct conveyor_slot *slot = belt->slots; slot < belt->slots + CONVEYOR_SLOTS; slot++) {
        *slot = (struct conveyor_slot){.host_in = frame_buffer(device, &work->from, true),
                                       .in = frame_buffer(device, &work->from, false),
                                       .out = frame_buffer(device, &work->to, false),
                                       .host_out = frame_buffer(device, &work->to, true)};
        if (!slot->host_in || !slot->in || !slot->out || !slot->host_out) return wpl_last_result();
    }
    return wpl_stream_error(belt->compute);
}

uint8_t *conveyor_input(conveyor *belt) {
    return wpl_buffer_map(belt->slots[belt->sent % CONVEYOR_SLOTS].host_in);
}

wpl_result conveyor_send(conveyor *belt) {
    struct conveyor_slot *slot = &belt->slots[belt->sent++ % CONVEYOR_SLOTS];
    wpl_copy(belt->upload, slot->in, 0, slot->host_in, 0, WPL_WHOLE);
    if (wpl_flush(belt->upload) != WPL_OK) return wpl_last_result();
    enhancer_record(belt->work, belt->compute, slot->in, slot->out);
    if (wpl_flush(belt->compute) != WPL_OK) return wpl_last_result();
    wpl_copy(belt->download, slot->host_out, 0, slot->out, 0, WPL_WHOLE);
    slot->done = wpl_mark(belt->download);
    return wpl_stream_error(belt->download);
}

const uint8_t *conveyor_receive(conveyor *belt) {
    const struct conveyor_slot *slot = &belt->slots[belt->received++ % CONVEYOR_SLOTS];
    return wpl_event_wait(slot->done) == WPL_OK ? wpl_buffer_map(slot->host_out) : NULL;
}
