/* One recorder with three targets: a queue of the engine's, a host's command buffer, a graph. */
#ifndef WPL_STREAM_H
#define WPL_STREAM_H

#include "recording.h"

typedef enum wpl_stream_target {
    WPL_TARGET_QUEUE,
    WPL_TARGET_HOST,
    WPL_TARGET_GRAPH
} wpl_stream_target;

enum { WPL_MAX_OPERATION_DEPTH = 16 };

/* Hands out small pieces of a mapped buffer, which each command that uses one then holds. */
typedef struct wpl_arena {
    wpl_buffer *chunk;
    uint64_t used;
} wpl_arena;

/* What a stream on a queue has besides. Other streams' threads reach it, under the lock. */
typedef struct wpl_submissions {
    wpl_queue *queue; /* NULL once the stream is destroyed */
    uint32_t index;
    uint64_t submitted;             /* position */
    wpl_recording *oldest, *newest; /* in flight */
    wpl_recording *spares;
    uint64_t in_flight, staged_bytes;
    double work_limit;
    VkSemaphore timeline;               /* counts positions, if the device has several queues */
    uint64_t followed[WPL_MAX_STREAMS]; /* up to where each other stream is already waited for */
    WPL_ARRAY(VkSemaphore) waits;       /* of the next submission */
    WPL_ARRAY(uint64_t) wait_values;
    WPL_ARRAY(VkPipelineStageFlags) wait_stages;
} wpl_submissions;

struct wpl_stream {
    wpl_device *device;
    wpl_stream_target target;
    char label[WPL_LABEL_SIZE];
    bool transfers_only;
    bool ended; /* a host's recording, after wpl_vk_end */
    wpl_graph *graph;
    wpl_stream *next, *next_idle; /* among the device's streams that have no queue */

    wpl_lock lock; /* for the three below */
    wpl_hazards hazards;
    wpl_recording *recording; /* NULL on a queue between submissions */
    wpl_submissions on_queue;

    /* The rest is for the thread that has the stream. */
    wpl_arena staging, uniforms;
    WPL_ARRAY(uint8_t) values;
    struct {
        const char *label;
        size_t scratch_used, tables_used;
    } operations[WPL_MAX_OPERATION_DEPTH];
    size_t depth;
    WPL_ARRAY(wpl_buffer *) scratch, tables;
    size_t scratch_used;

    wpl_lock error_lock;
    _Atomic int error;
    char message[WPL_MESSAGE_SIZE];
};

struct wpl_streams {
    wpl_lock lock;                                    /* for the lists */
    _Atomic(wpl_stream *) on_queues[WPL_MAX_STREAMS]; /* kept until the device closes */
    wpl_stream *others, *idle;
    wpl_stream *main;

    /* Gives new resources their first contents, for any thread. */
    wpl_stream *setup;
    wpl_lock setup_lock;

    _Atomic uint64_t busy; /* a bit for each queue stream with unfinished work */
    atomic_uint host_recordings;
    wpl_buffer *nothing; /* stands in for an empty range, which Vulkan cannot bind */
};

/* stream.c */

wpl_result wpl_streams_open(wpl_device *device);
void wpl_streams_close(wpl_device *device);

/* A stream for a host's recording or a capture, and its return once the recording is retired. */
wpl_stream *wpl_stream_borrow(wpl_device *device, wpl_stream_target target, const char *label);
void wpl_stream_return(wpl_stream *stream);

/* Makes the thread's last error the stream's, unless it has one. Any thread may call it. */
void wpl_stream_note_error(wpl_stream *stream);

/* The last line of each public call on a stream: keeps a failure, and returns the first one. */
wpl_result wpl_keep(wpl_stream *stream, wpl_result result);

/* Fails a stream that is not on a queue, naming the call. */
wpl_result wpl_need_queue(wpl_stream *stream, const char *call);

/* Locks the setup stream; then submits what it recorded, unlocks it, and returns its error. */
wpl_stream *wpl_setup_begin(wpl_device *device);
wpl_result wpl_setup_end(wpl_device *device);

/* No one waits for the setup stream, so other streams retire its work in passing. */
void wpl_setup_poll(wpl_device *device);

/* record.c */

/* The one way in. The command's tasks run only if this succeeds. */
wpl_result wpl_record(wpl_stream *stream, const wpl_command *command);

/* Submits a new buffer's zeros now, if they are still due. */
wpl_result wpl_zero_now(wpl_buffer *buffer);

/* Spares a new buffer its zeros, if the caller is about to overwrite all of it. */
void wpl_will_overwrite(const wpl_stream *stream, wpl_buffer *buffer, uint64_t offset,
                        uint64_t size);

/* queue.c. The first three need the stream's lock held, the others need it free. */

wpl_result wpl_queue_open_recording(wpl_stream *stream);
wpl_result wpl_queue_submit(wpl_stream *stream, VkSemaphore signal, uint64_t value);
wpl_result wpl_queue_wait_semaphore(wpl_stream *stream, VkSemaphore semaphore, uint64_t value);

/* Submits what is recorded, if anything, and gives the position reached. */
wpl_result wpl_queue_flush(wpl_stream *stream, uint64_t *position);
wpl_result wpl_queue_wait(wpl_stream *stream, uint64_t position);
wpl_result wpl_queue_finish(wpl_stream *stream);

/* Retires what has finished, without waiting, and gives the position up to which it has. */
uint64_t wpl_queue_poll(wpl_stream *stream);

/* Waits while too much is in flight. */
wpl_result wpl_queue_throttle(wpl_stream *stream);

/* Orders the stream's later work after a position of another's. */
wpl_result wpl_queue_follow(wpl_stream *stream, wpl_stream *other, uint64_t position);

/* Lets queued work finish, for the memory it holds. A guest only looks at what has finished. */
void wpl_streams_drain(wpl_device *device);

/* transient.c */

typedef struct wpl_piece {
    wpl_buffer *buffer;
    uint64_t offset;
    uint8_t *bytes;
} wpl_piece;

/* Mapped memory for the next command, aligned for any use. */
wpl_result wpl_take_piece(wpl_stream *stream, wpl_memory_kind memory, uint64_t size,
                          wpl_piece *piece);

/* Fails a stream with no open operation, naming the call. */
wpl_result wpl_need_operation(wpl_stream *stream, const char *call);

/* When the stream's work is over: rewinds the arenas and gives back the scratch. */
void wpl_rewind_transients(wpl_stream *stream);

/* Leaves a chunk that was taken for one large piece to the command that holds it. */
void wpl_shed_large_pieces(wpl_stream *stream);

void wpl_free_transients(wpl_stream *stream);

/* copy.c. These take checked ranges, and leave the stream's error to the caller. */

/* Fills `accesses` for the command that it returns. */
wpl_command wpl_copy_command(wpl_access accesses[2], wpl_buffer *to, uint64_t to_offset,
                             wpl_buffer *from, uint64_t from_offset, uint64_t size);

static inline VkBufferUsageFlagBits wpl_transfer_usage(const wpl_access *access) {
    return access->writes ? VK_BUFFER_USAGE_TRANSFER_DST_BIT : VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
}

bool wpl_can_be_kernel(const wpl_command *transfer);

/* Records a copy or fill as launches. */
wpl_result wpl_record_as_kernel(wpl_stream *stream, const wpl_command *transfer);

/* Records a copy or fill in the fastest way that its buffers allow. */
wpl_result wpl_record_transfer(wpl_stream *stream, const wpl_command *transfer);

#endif
