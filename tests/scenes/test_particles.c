/* The `particles` scene: the grid must find the contacts that a search of all pairs finds. */
#include "support/playing.h"

#include "scenes/particles.h"

#include <cglm/struct.h>

enum { COUNT = 1001, WIDTH = 48, HEIGHT = 27 };

static vec3s part(float (*spheres)[4], size_t i) {
    return (vec3s){{spheres[i][0], spheres[i][1], spheres[i][2]}};
}

static bool touches_only_spheres(const basin_world *world, vec3s centre) {
    const vec3s stirrer = {{world->stirrer[0], world->stirrer[1], world->stirrer[2]}};
    return centre.y > 0.51F && hypotf(centre.x, centre.z) < world->radius - 0.51F &&
           glms_vec3_distance(centre, stirrer) > world->stirrer[3] + 0.51F;
}

/* Checks the last step, and returns the mean number of contacts. */
static float check_against_all_pairs(const basin *b) {
    float(*before)[4] = download(b->sorted), (*after)[4] = download(b->spheres), total = 0;
    for (size_t i = 0; i < COUNT; i++) {
        const vec3s centre = part(before, i), velocity = part(before, COUNT + i);
        vec3s wanted = glms_vec3_add(velocity, (vec3s){{0, -b->world.gravity, 0}});
        unsigned contacts = 0, doubtful = 0;
        for (size_t j = 0; j < COUNT; j++) {
            const vec3s offset = glms_vec3_sub(centre, part(before, j));
            const float overlap = 1 - glms_vec3_norm(offset);
            doubtful += fabsf(overlap) < 1e-5F;
            if (overlap <= 0 || j == i) continue;
            const vec3s normal = glms_vec3_normalize(offset);
            const vec3s approach = glms_vec3_sub(part(before, COUNT + j), velocity);
            const float push = 0.22F * overlap + 0.06F * glms_vec3_dot(approach, normal);
            wanted = glms_vec3_muladds(approach, 0.002F, glms_vec3_muladds(normal, push, wanted));
            contacts++;
        }
        total += (float)contacts;
        if (doubtful) continue;
        assert_int_equal((unsigned)after[COUNT + i][3], contacts);
        if (touches_only_spheres(&b->world, centre) && glms_vec3_norm(wanted) < 0.45F)
            assert_true(glms_vec3_distance(part(after, COUNT + i), wanted) < 1e-5F);
        assert_true(centre.y > 0 && hypotf(centre.x, centre.z) < b->world.radius);
    }
    return total / COUNT;
}

static double total_paint(const basin *b) {
    float(*spheres)[4] = download(b->spheres);
    double total = 0;
    for (size_t i = 0; i < COUNT; i++) total += spheres[i][3];
    return total;
}

TEST(contacts_are_those_of_brute_force) {
    player play;
    playing_open(&play, &particles_scene, COUNT, WIDTH, HEIGHT);
    basin *b = &((particles *)play.state)->basin;
    const double paint = total_paint(b);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 25; i++)
            basin_step(b, stream, (float[]){round % 2 ? -5.F : 5.F, 3.2F, 0});
        assert_true(check_against_all_pairs(b) > 1);
    }
    assert_true(fabs(total_paint(b) - paint) < 1e-6);
    player_close(&play);
}

TEST(the_stirrer_follows_the_mouse) {
    player play;
    playing_open(&play, &particles_scene, COUNT, WIDTH, HEIGHT);
    const basin_world *world = &((particles *)play.state)->basin.world;
    for (int frame = 0; frame < 12; frame++) {
        play.frame.left_button = true;
        play.frame.pointer[0] = 0;
        play.frame.pointer[1] = HEIGHT / 2.0F;
        playing_run(&play, 1);
    }
    assert_true(world->stirrer[0] < -1);
    const uint8_t *pixels = download(play.frame.pixels),
                  *basin_front = pixels + 4 * (HEIGHT * 2 / 3 * WIDTH + WIDTH / 2);
    assert_true(pixels_differ(pixels, basin_front, WIDTH / 4, 20) > 0.5);
    player_close(&play);
}

GPU_MAIN(GPU_TEST(contacts_are_those_of_brute_force), GPU_TEST(the_stirrer_follows_the_mouse))
