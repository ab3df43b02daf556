/* Copies and fills on the device. */
#include "stream.h"

#include "transfer.comp.h"

#include <inttypes.h>

enum { WORD = sizeof(uint32_t), TILE_WORDS = 1024 /* as in transfer.comp */ };

/* From here on a kernel beats the driver's transfer. One launch stays within the minimum limits. */
static const uint64_t KERNEL_THRESHOLD = 256 * WPL_KIB, LAUNCH_BYTES = 128 * WPL_MIB - 256;

wpl_command wpl_copy_command(wpl_access accesses[2], wpl_buffer *to, uint64_t to_offset,
                             wpl_buffer *from, uint64_t from_offset, uint64_t size) {
    accesses[0] = wpl_buffer_access(from, from_offset, size, WPL_STAGE_TRANSFER, false);
    accesses[1] = wpl_buffer_access(to, to_offset, size, WPL_STAGE_TRANSFER, true);
    return (wpl_command){.kind = WPL_COMMAND_COPY, .accesses = accesses, .access_count = 2};
}

bool wpl_can_be_kernel(const wpl_command *transfer) {
    if (transfer->kind != WPL_COMMAND_COPY && transfer->kind != WPL_COMMAND_FILL) return false;
    for (size_t i = 0; i < transfer->access_count; i++) {
        const wpl_access *access = &transfer->accesses[i];
        if (access->begin % WORD || access->end % WORD ||
            !(wpl_accessed_buffer(access)->usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT))
            return false;
    }
    return true;
}

static wpl_arg window_of(const char *name, const wpl_access *access, uint64_t done, uint64_t size) {
    wpl_buffer *buffer = wpl_accessed_buffer(access);
    return wpl_window(name, buffer, access->begin - buffer->offset + done, size);
}

static uint32_t lead_words(const wpl_arg *window) {
    return wpl_window_lead(window->as.range.buffer, window->as.range.offset) / WORD;
}

wpl_result wpl_record_as_kernel(wpl_stream *stream, const wpl_command *transfer) {
    const bool copies = transfer->kind == WPL_COMMAND_COPY;
    const wpl_access *source = transfer->accesses, *target = &transfer->accesses[copies];
    wpl_kernel *kernel = wpl_kernel_shared(
        stream->device,
        &(wpl_kernel_desc){.embedded = copies ? &transfer_copy_kernel : &transfer_fill_kernel,
                           .unchecked = true});
    wpl_op_begin(stream, copies ? "copy" : "fill");
    const uint64_t total = target->end - target->begin;
    for (uint64_t done = 0; done < total; done += LAUNCH_BYTES) {
        const uint64_t size = WPL_MIN(total - done, LAUNCH_BYTES);
        const wpl_arg to = window_of("to", target, done, size);
        const wpl_arg from = copies ? window_of("from", source, done, size) : wpl_no_arg();
        const uint32_t begin = lead_words(&to), end = begin + (uint32_t)(size / WORD);
        WPL_LAUNCH(stream, kernel, wpl_groups(wpl_divide_up(end, TILE_WORDS)), to, from,
                   wpl_u32("begin", begin), wpl_u32("end", end),
                   wpl_u32("operand", copies ? lead_words(&from) - begin : transfer->as.word));
    }
    return wpl_op_end(stream);
}

wpl_result wpl_record_transfer(wpl_stream *stream, const wpl_command *transfer) {
    bool on_device = true, transferable = true;
    for (size_t i = 0; i < transfer->access_count; i++) {
        const wpl_access *access = &transfer->accesses[i];
        on_device = on_device && !access->resource->host_reads;
        transferable =
            transferable && (wpl_accessed_buffer(access)->usage & wpl_transfer_usage(access));
    }
    const bool large = transfer->accesses->end - transfer->accesses->begin >= KERNEL_THRESHOLD;
    if (((large && on_device) || !transferable) && !stream->transfers_only &&
        transfer->task_count == 0 && wpl_can_be_kernel(transfer))
        return wpl_record_as_kernel(stream, transfer);
    for (size_t i = 0; i < transfer->access_count; i++)
        WPL_TRY(wpl_check_usage(wpl_accessed_buffer(&transfer->accesses[i]),
                                wpl_transfer_usage(&transfer->accesses[i])));
    return wpl_record(stream, transfer);
}

static wpl_result copy(wpl_stream *stream, wpl_buffer *to, uint64_t to_offset, wpl_buffer *from,
                       uint64_t from_offset, uint64_t size) {
    WPL_TRY(wpl_check_range(from, stream->device, "from", from_offset, &size));
    WPL_TRY(wpl_check_range(to, stream->device, "to", to_offset, &size));
    wpl_access ranges[2];
    const wpl_command command = wpl_copy_command(ranges, to, to_offset, from, from_offset, size);
    if (to->handle == from->handle && ranges[0].begin < ranges[1].end &&
        ranges[1].begin < ranges[0].end)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "the two ranges of %s overlap; copy through another buffer",
                        to->resource.object.label);
    wpl_will_overwrite(stream, to, to_offset, size);
    return size ? wpl_record_transfer(stream, &command) : WPL_OK;
}

wpl_result wpl_copy(wpl_stream *stream, wpl_buffer *to, uint64_t to_offset, wpl_buffer *from,
                    uint64_t from_offset, uint64_t size) {
    WPL_TRY(wpl_stream_error(stream));
    return wpl_keep(stream, copy(stream, to, to_offset, from, from_offset, size));
}

static wpl_result fill(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, uint64_t size,
                       uint32_t word) {
    WPL_TRY(wpl_check_range(buffer, stream->device, "buffer", offset, &size));
    const uint64_t head = WPL_MIN(size, (0 - (buffer->offset + offset)) % WORD);
    const uint64_t tail = (size - head) % WORD, middle = size - head - tail;
    if ((head || tail) && word != (word & 0xFF) * 0x01010101U)
        return wpl_fail(WPL_ERROR_ARGUMENT,
                        "filling %s with %#" PRIx32 " needs a start and a size that are multiples "
                        "of 4",
                        buffer->resource.object.label, word);
    wpl_will_overwrite(stream, buffer, offset, size);
    if (head) WPL_TRY(wpl_write(stream, buffer, offset, &word, head));
    if (tail) WPL_TRY(wpl_write(stream, buffer, offset + head + middle, &word, tail));
    wpl_access range = wpl_buffer_access(buffer, offset + head, middle, WPL_STAGE_TRANSFER, true);
    const wpl_command command = {WPL_COMMAND_FILL, &range, 1, .as.word = word};
    return middle ? wpl_record_transfer(stream, &command) : WPL_OK;
}

wpl_result wpl_fill(wpl_stream *stream, wpl_buffer *buffer, uint64_t offset, uint64_t size,
                    uint32_t word) {
    WPL_TRY(wpl_stream_error(stream));
    return wpl_keep(stream, fill(stream, buffer, offset, size, word));
}
