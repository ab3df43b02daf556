/* A leapfrog step in which each rank moves its own bodies. The forces need everyone's places half a
 * step on, so a rank works in parts, and sends each part's next places while it computes the rest.
 */
#include "scenes/cluster/ranks.h"
#include "scenes/nbody.h"
#include "workloads/kernels/nbody_forces.h"

enum { PARTS = 4 };

static void move_part(const nbody *n, wpl_stream *stream, row_span part, uint64_t body_size) {
    const uint64_t offset = part.first * body_size, size = part.count * body_size;
    wpl_buffer *bodies = wpl_buffer_slice(n->bodies, offset, size);
    wpl_buffer *velocities = wpl_buffer_slice(n->velocities, offset, size);
    wpl_buffer *posted = wpl_buffer_slice(n->post, offset, size);
    nbody_forces(stream, &(nbody_forces_desc){n->halfway, n->accelerations, n->count, part.first,
                                              part.count, n->softening, n->type});
    wpl_copy(stream, bodies, 0, n->halfway, offset, size);
    nbody_advance(n, stream, velocities, n->accelerations, n->time_step);
    nbody_advance(n, stream, bodies, velocities, n->time_step / 2);
    wpl_copy(stream, posted, 0, bodies, 0, size);
    nbody_advance(n, stream, posted, velocities, n->time_step / 2);
    wpl_buffer_destroy(bodies);
    wpl_buffer_destroy(velocities);
    wpl_buffer_destroy(posted);
}

void nbody_shared_step(nbody *n, wpl_stream *stream) {
    const uint64_t body_size = 4 * (uint64_t)wpl_type_size(n->type), size = n->count * body_size;
    if (!n->post) { /* every rank still has the whole state */
        wpl_device *device = wpl_stream_device(stream);
        n->post = wpl_buffer_create(device, &(wpl_buffer_desc){size, .mapped = true});
        n->halfway = wpl_buffer_create(device, &(wpl_buffer_desc){.size = size});
        wpl_copy(stream, n->halfway, 0, n->bodies, 0, size);
        nbody_advance(n, stream, n->halfway, n->velocities, n->time_step / 2);
    }
    wpl_event moved[PARTS];
    for (uint32_t i = 0; i < PARTS; i++) {
        const row_span part = rows_part(rows_of_rank(n->count, ranks.own), i, PARTS);
        if (part.count > 0) move_part(n, stream, part, body_size);
        moved[i] = wpl_mark(stream);
    }
    for (uint32_t i = 0; i < PARTS && wpl_event_wait(moved[i]) == WPL_OK; i++)
        ranks_gather(wpl_buffer_map(n->post), n->count, body_size, i, PARTS);
    wpl_copy(stream, n->halfway, 0, n->post, 0, size);
}
