/* The `shadows` scene against a recursive ray tracer on the CPU, one colour channel at a time. */
#include "support/playing.h"

#include "scenes/shadows.h"

#include <cglm/struct.h>

enum { WIDTH = 97, HEIGHT = 55, FLOOR = -1 };
static const float LAMP_LIGHT[] = {95, 76, 55}, ZENITH[] = {0.02F, 0.045F, 0.12F},
                   HORIZON[] = {0.16F, 0.15F, 0.22F};
static const float FAR = 1e4F;

static vec3s vector(const float *values) { return (vec3s){{values[0], values[1], values[2]}}; }

static vec3s along(vec3s from, vec3s ray, float distance) {
    return glms_vec3_muladds(ray, distance, from);
}

static float hit_distance(const float *sphere, vec3s from, vec3s ray) {
    const float nearest = glms_vec3_dot(glms_vec3_sub(vector(sphere), from), ray);
    const float miss = glms_vec3_distance(along(from, ray, nearest), vector(sphere));
    return nearest > 0 && miss < sphere[3] ? nearest - sqrtf(sphere[3] * sphere[3] - miss * miss)
                                           : FAR;
}

static float direct_and_ambient(const shadows *s, vec3s point, vec3s normal, int self,
                                int channel) {
    const vec3s to_lamp = glms_vec3_sub(vector(s->lamp), point);
    const float lamp_angle = asinf(s->lamp[3] / glms_vec3_norm(to_lamp));
    float direct = LAMP_LIGHT[channel] *
                   fmaxf(glms_vec3_dot(normal, glms_vec3_normalize(to_lamp)), 0) /
                   glms_vec3_norm2(to_lamp);
    float ambient = glm_lerp(HORIZON[channel], ZENITH[channel], 0.5F + 0.3F * normal.y);
    for (int i = 0; i < SHADOWS_SPHERES; i++) {
        if (i == self) continue;
        const vec3s offset = glms_vec3_sub(vector(s->spheres[i]), point);
        const float sine = fminf(s->spheres[i][3] / glms_vec3_norm(offset), 1), angle = asinf(sine);
        const float clear = glm_smoothstep(fabsf(angle - lamp_angle), angle + lamp_angle,
                                           glms_vec3_angle(offset, to_lamp));
        direct *= 1 - fminf(powf(angle / lamp_angle, 2), 1) * (1 - clear);
        const float hidden =
            fmaxf(glms_vec3_dot(normal, glms_vec3_normalize(offset)), 0) * sine * sine;
        ambient = glm_lerp(ambient, 0.12F * s->paints[i][channel], hidden);
    }
    return direct + ambient;
}

static float tile_side(float place, float travelled) {
    const float wave = 4 * fabsf(0.35F * place - floorf(0.35F * place) - 0.5F) - 1;
    return glm_clamp(wave / (0.002F * travelled + 0.0002F * travelled * travelled), -1, 1);
}

static float trace(const shadows *s, vec3s from, vec3s ray, float travelled, int bounces,
                   int channel) {
    if (bounces == 0) return 0;
    float reach = ray.y < 0 ? fminf(-from.y / ray.y, FAR) : FAR;
    int hit = FLOOR;
    for (int i = 0; i < SHADOWS_SPHERES; i++)
        if (hit_distance(s->spheres[i], from, ray) < reach)
            reach = hit_distance(s->spheres[hit = i], from, ray);
    if (hit_distance(s->lamp, from, ray) < reach)
        return LAMP_LIGHT[channel] / (s->lamp[3] * s->lamp[3]);
    const float sky = glm_lerp(HORIZON[channel], ZENITH[channel], sqrtf(glm_clamp_zo(ray.y)));
    if (reach == FAR) return sky;

    travelled += reach;
    const vec3s point = along(from, ray, reach);
    const vec3s normal = hit == FLOOR
                             ? (vec3s){{0, 1, 0}}
                             : glms_vec3_normalize(glms_vec3_sub(point, vector(s->spheres[hit])));
    const float paint =
        hit == FLOOR ? 0.36F + 0.13F * tile_side(point.x, travelled) * tile_side(point.z, travelled)
                     : s->paints[hit][channel];
    const float metal = hit == FLOOR ? 0.03F : s->paints[hit][3],
                cosine = glms_vec3_dot(normal, ray);
    const float mirrored = glm_lerp(metal, 1, 0.7F * powf(1 + cosine, 5));
    const float beyond = trace(s, along(point, normal, 1e-3F), along(ray, normal, -2 * cosine),
                               travelled, bounces - 1, channel);
    const float surface = glm_lerp(paint * direct_and_ambient(s, point, normal, hit, channel),
                                   glm_lerp(1, paint, metal) * beyond, mirrored);
    return glm_lerp(sky, surface, expf(-0.0012F * reach * reach));
}

static uint8_t *reference(const shadows *s) {
    uint8_t *pixels = host_array(4 * WIDTH * HEIGHT);
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++) {
        const int x = i / 4 % WIDTH, y = i / 4 / WIDTH;
        vec3s ray = glms_vec3_scale(vector(s->seen.forward), 1.2F * HEIGHT);
        ray = along(along(ray, vector(s->seen.right), (float)x + 0.5F - WIDTH / 2.0F),
                    vector(s->seen.up), HEIGHT / 2.0F - (float)y - 0.5F);
        const float light =
            i % 4 == 3 ? 0 : trace(s, vector(s->seen.eye), glms_vec3_normalize(ray), 0, 3, i % 4);
        pixels[i] = (uint8_t)lroundf(
            255 * powf(1 - expf(-1.3F * light * light / (light + 0.02F)), 1 / 2.2F));
    }
    return pixels;
}

TEST(both_back_ends_draw_what_the_cpu_traces) {
    player play;
    playing_open(&play, &shadows_scene, 1, WIDTH, HEIGHT);
    for (int legacy = 0; legacy < 2; legacy++) {
        assert_ok(player_use_legacy(&play, legacy));
        play.frame.left_button = true;
        play.frame.motion[0] = 15;
        playing_run(&play, 2);
        assert_true(pixels_differ(download(play.frame.pixels), reference(play.state),
                                  WIDTH * HEIGHT, 2) < 0.003);
    }
    player_close(&play);
}

GPU_MAIN(GPU_TEST(both_back_ends_draw_what_the_cpu_traces))
