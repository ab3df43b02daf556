/* Each galaxy is a cold exponential disc with two spiral arms, inside a bulge and a dark halo that
 * are Plummer spheres. Both discs turn with the orbit, which draws long tidal tails out of them
 * (Toomre and Toomre, "Galactic bridges and tails", 1972). */
#include "scenes/nbody.h"
#include "workloads/random.h"

#include <cglm/struct.h>

static const float DISC_MASS = 0.22F, BULGE_MASS = 0.2F, HALO_MASS = 1.4F;
static const float DISC_RADIUS = 0.5F, BULGE_RADIUS = 0.2F, HALO_RADIUS = 1.5F;
static const float DISC_EDGE = 2.5F, DISC_THICKNESS = 0.03F, DISC_DISPERSION = 0.045F;
static const float ARM_WINDING = 3.2F, ARM_SHARE = 0.55F;
static const float SEPARATION = 8, CLOSEST = 2.6F, ORBIT_SPEED = 0.92F; /* of the escape speed */

/* Of each CYCLE bodies of a galaxy, so many are in the disc and the bulge, and the rest are dark.
 */
enum { CYCLE = 16, IN_DISC = 11, IN_BULGE = 1, IN_HALO = CYCLE - IN_DISC - IN_BULGE };

typedef struct body {
    vec3s position, velocity;
    float mass; /* of one in each cycle */
    star look;
} body;

typedef struct dice {
    uint64_t seed, rolls;
} dice;

/* In (0, 1). */
static float roll(dice *d) { return 0.999998F * random_unit(d->seed, d->rolls++) + 1e-6F; }

static float roll_normal(dice *d) {
    const float radius = sqrtf(-2 * logf(roll(d)));
    return radius * cosf(2 * GLM_PIf * roll(d));
}

static vec3s roll_vector(dice *d, float deviation) {
    vec3s vector;
    for (int axis = 0; axis < 3; axis++) vector.raw[axis] = deviation * roll_normal(d);
    return vector;
}

/* The squares of the escape speed and of a circular orbit's. The disc counts as a third sphere. */
static vec2s speeds_squared(float radius, float softening) {
    const float masses[] = {DISC_MASS, BULGE_MASS, HALO_MASS};
    const float cores[] = {1.4F * DISC_RADIUS, BULGE_RADIUS, HALO_RADIUS};
    vec2s sum = {{0, 0}};
    for (size_t i = 0; i < WPL_COUNT(masses); i++) {
        const float square = radius * radius + cores[i] * cores[i] + softening * softening;
        sum.x += 2 * masses[i] / sqrtf(square);
        sum.y += masses[i] * radius * radius / (square * sqrtf(square));
    }
    return sum;
}

static star shining(vec3s colour, float brightness, float reach) {
    return (star){{brightness * colour.x, brightness * colour.y, brightness * colour.z}, reach};
}

/* The speeds that hold it up follow from the Jeans equation, integrated outwards. */
static body sphere_body(dice *d, float core, float softening) {
    const float radius = core / sqrtf(powf(0.9F * roll(d), -2.0F / 3) - 1);
    float pressure = 0;
    for (int i = 0; i < 24; i++) {
        const float r = radius * expf(0.2F * ((float)i + 0.5F));
        const float thinning = (radius * radius + core * core) / (r * r + core * core);
        pressure += 0.2F * thinning * thinning * sqrtf(thinning) * speeds_squared(r, softening).y;
    }
    body result = {.position = glms_vec3_scale_as(roll_vector(d, 1), radius)};
    do result.velocity = roll_vector(d, sqrtf(pressure));
    while (glms_vec3_norm2(result.velocity) > 0.8F * speeds_squared(radius, softening).x);
    return result;
}

static star disc_star(dice *d, float radius, bool in_arm) {
    const vec3s old = {{1, 0.66F, 0.38F}}, young = {{0.22F, 0.45F, 1}}, nebula = {{1, 0.1F, 0.3F}};
    const float reach = expf(0.55F * radius), kind = roll(d);
    if (in_arm && kind < 0.16F && radius > 0.3F) return shining(GLMS_VEC3_ONE, 1, -0.5F * reach);
    if (in_arm && kind < 0.19F && radius > 0.7F) return shining(nebula, 2, 0.16F * reach);
    const float youth = glm_smoothstep(0.15F, 1.3F, radius + (in_arm ? 0.2F : -0.1F));
    return shining(glms_vec3_lerp(old, young, youth), 0.7F + 0.25F * radius, reach);
}

static body disc_body(dice *d, float softening) {
    float radius;
    do {
        radius = -DISC_RADIUS * logf(roll(d));
        radius -= DISC_RADIUS * logf(roll(d));
    } while (radius > DISC_EDGE);
    const bool in_arm = roll(d) < ARM_SHARE;
    float angle = 2 * GLM_PIf * roll(d);
    if (in_arm)
        angle = (angle > GLM_PIf ? GLM_PIf : 0) - ARM_WINDING * logf(radius + 0.2F) +
                0.3F * roll_normal(d);
    const float speed = sqrtf(speeds_squared(radius, softening).y);
    const vec3s circling = {{-speed * sinf(angle), 0, speed * cosf(angle)}};
    body result = {
        .position = {{radius * cosf(angle), DISC_THICKNESS * roll_normal(d), radius * sinf(angle)}},
        .mass = DISC_MASS / IN_DISC};
    result.velocity =
        glms_vec3_add(circling, roll_vector(d, DISC_DISPERSION * expf(-0.6F * radius)));
    result.look = disc_star(d, radius, in_arm);
    return result;
}

static body galaxy_body(dice *d, uint32_t place, float softening) {
    if (place < IN_DISC) return disc_body(d, softening);
    const bool dark = place >= IN_DISC + IN_BULGE;
    body result = sphere_body(d, dark ? HALO_RADIUS : BULGE_RADIUS, softening);
    result.mass = dark ? HALO_MASS / IN_HALO : BULGE_MASS / IN_BULGE;
    if (!dark)
        result.look =
            shining((vec3s){{1, 0.62F, 0.3F}}, 2.5F, 0.6F + 4 * glms_vec3_norm(result.position));
    return result;
}

/* Tilts a galaxy, and puts it on one side of the orbit. */
static void set_on_orbit(body *b, bool second) {
    const vec3s axis = second ? (vec3s){{1, 0, 0.6F}} : (vec3s){{-0.4F, 0, 1}};
    const float tilt = second ? 0.6F : 0.2F, side = second ? 0.5F : -0.5F;
    const float speed = ORBIT_SPEED * sqrtf(4 * (DISC_MASS + BULGE_MASS + HALO_MASS) / SEPARATION);
    const float across = sqrtf(CLOSEST / SEPARATION);
    const vec3s approach = {{-sqrtf(1 - across * across), 0, across}};
    b->position = glms_vec3_rotate(b->position, tilt, axis);
    b->position.x += side * SEPARATION;
    b->velocity =
        glms_vec3_muladds(approach, side * speed, glms_vec3_rotate(b->velocity, tilt, axis));
}

/* The centre of mass would otherwise wander out of the picture. */
static void remove_drift(uint32_t count, const double *bodies, double *velocities) {
    double momentum[3] = {0, 0, 0}, mass = 0;
    for (size_t i = 0; i < count; i++) {
        mass += bodies[4 * i + 3];
        for (size_t axis = 0; axis < 3; axis++)
            momentum[axis] += bodies[4 * i + 3] * velocities[4 * i + axis];
    }
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 3; axis++) velocities[4 * i + axis] -= momentum[axis] / mass;
}

void make_galaxies(uint32_t count, double softening, double *bodies, double *velocities,
                   star *stars) {
    const float spacing = 0.65F / powf((float)count, 0.25F); /* of stars, in the middle of a disc */
#pragma omp parallel for
    for (int64_t i = 0; i < count; i++) {
        dice d = {(uint64_t)i, 0};
        body b = galaxy_body(&d, (uint32_t)(i / 2 % CYCLE), (float)softening);
        set_on_orbit(&b, i % 2);
        for (int axis = 0; axis < 3; axis++) {
            bodies[4 * i + axis] = b.position.raw[axis];
            velocities[4 * i + axis] = b.velocity.raw[axis];
            stars[i].light[axis] = b.look.light[axis] / (float)count;
        }
        bodies[4 * i + 3] = b.mass * 2 * CYCLE / (float)count;
        velocities[4 * i + 3] = 0;
        stars[i].reach = b.look.reach * spacing;
    }
    remove_drift(count, bodies, velocities);
}
