/* One step of the `particles` scene, once the spheres have settled and the stirrer is among them.
 */
#include "cli/bench.h"
#include "scenes/particles/basin.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS_TO_SETTLE_A_LAYER = 16, CHECKED_SPHERES = 32 };

typedef struct sphere_part {
    float x, y, z, w;
} sphere_part;

static void step(wpl_stream *stream, void *context) {
    basin *b = context;
    basin_step(b, stream, (float[]){b->world.radius / 2, b->world.stirrer[3] + 1, 0});
}

/* Some spheres' numbers of contacts, against a search of all the others. */
static bool contacts_are_right(bench *run, const basin *b) {
    const size_t count = b->world.count, size = count * sizeof(sphere_part);
    sphere_part *places = malloc(2 * size);
    const bool read = places && wpl_read(run->stream, b->sorted, 0, places, size) == WPL_OK &&
                      wpl_read(run->stream, b->spheres, size, places + count, size) == WPL_OK;
    const int checked = read ? CHECKED_SPHERES : 0;
    int contacts = 0, wrong = 0;
#pragma omp parallel for reduction(+ : contacts, wrong)
    for (int sample = 0; sample < checked; sample++) {
        const size_t i = count / CHECKED_SPHERES * (size_t)sample;
        int surely = -1, perhaps = -1; /* itself apart */
        for (const sphere_part *other = places; other < places + count; other++) {
            const float x = other->x - places[i].x, y = other->y - places[i].y,
                        z = other->z - places[i].z;
            surely += x * x + y * y + z * z < 0.99999F;
            perhaps += x * x + y * y + z * z < 1.00001F;
        }
        const int found = (int)places[count + i].w;
        wrong += found < surely || found > perhaps;
        contacts += surely;
    }
    free(places);
    return wrong == 0 && contacts > CHECKED_SPHERES;
}

void particles_bench(bench *run) {
    const char *name = run->software ? "particles/step/2^12" : "particles/step/2^22";
    if (!bench_wanted(run, name)) return;
    basin b;
    basin_open(&b,
               &(scene_setup){run->device, run->stream, .size = run->software ? 1 << 12 : 1 << 22});
    for (int i = 0; i < STEPS_TO_SETTLE_A_LAYER * (int)ceilf(b.depth); i++) step(run->stream, &b);
    const double seconds = bench_device_time(run, NULL, step, &b);
    bench_report(run, name, seconds * 1e3, "ms", contacts_are_right(run, &b));
    basin_close(&b);
}
