#include "reference.h"

#include <math.h>

typedef struct job {
    const enhancer *e;
    const uint8_t *frame;
    uint32_t index;
    double shrinkage;
} job;

typedef double (*picture_fn)(const job *j, int x, int y);

static double clamped(const job *j, picture_fn picture, const frame_layout *layout, int x, int y) {
    const uint32_t *size = layout->planes[j->index].size;
    return picture(j, (int)fmin(fmax(x, 0), size[0] - 1), (int)fmin(fmax(y, 0), size[1] - 1));
}

static double original(const job *j, int x, int y) {
    const plane *p = &j->e->from.planes[j->index];
    return j->frame[p->offset + (size_t)y * p->size[0] + (size_t)x];
}

static double bilateral(const job *j, picture_fn picture, const frame_layout *layout, int x,
                        int y) {
    const double centre = picture(j, x, y), alike = 2.5 * j->e->noise / sqrt(fmax(j->shrinkage, 1));
    if (alike == 0 || j->index == MAX_PLANES - 1) return centre;
    double sum = 0, weights = 0;
    for (int v = -2; v <= 2; v++)
        for (int u = -2; u <= 2; u++) {
            const double value = clamped(j, picture, layout, x + u, y + v);
            const double weight =
                exp(-0.5 * ((u * u + v * v) / (1.8 * 1.8) + pow((value - centre) / alike, 2)));
            sum += weight * value;
            weights += weight;
        }
    return sum / weights;
}

static double before_scaling(const job *j, int x, int y) {
    return j->shrinkage > 1 ? original(j, x, y) : bilateral(j, original, &j->e->from, x, y);
}

static double sinc(double x) { return x == 0 ? 1 : sin(acos(-1) * x) / (acos(-1) * x); }

static double scaled(const job *j, int x, int y) {
    const sampling *sampled = &j->e->from.sampled;
    double centre[2], stretch[2], sum = 0, weights = 0;
    for (int axis = 0; axis < 2; axis++) {
        const double ratio = (double)j->e->from.planes->size[axis] / j->e->to.planes->size[axis];
        const double step = j->index ? sampled->step[axis] : 1;
        const double site = sampled->cosited[axis] ? 0.5 : step / 2;
        centre[axis] = (((axis ? y : x) * step + site) * ratio - site) / step;
        stretch[axis] = fmax(ratio, 1);
    }
    for (int v = (int)ceil(centre[1] - 3 * stretch[1]); v < centre[1] + 3 * stretch[1]; v++)
        for (int u = (int)ceil(centre[0] - 3 * stretch[0]); u < centre[0] + 3 * stretch[0]; u++) {
            const double s = (u - centre[0]) / stretch[0], t = (v - centre[1]) / stretch[1];
            const double weight = sinc(s) * sinc(s / 3) * sinc(t) * sinc(t / 3);
            sum += weight * clamped(j, before_scaling, &j->e->from, u, v);
            weights += weight;
        }
    return sum / weights;
}

static double before_sharpening(const job *j, int x, int y) {
    return j->shrinkage > 1 ? bilateral(j, scaled, &j->e->to, x, y) : scaled(j, x, y);
}

double reference_sample(const enhancer *e, const uint8_t *frame, uint32_t index, int x, int y) {
    static const double binomial[] = {0.25, 0.5, 0.25};
    const job j = {e, frame, index,
                   (double)plane_samples(e->from.planes) / (double)plane_samples(e->to.planes)};
    double centre = 0, blurred = 0, low = INFINITY, high = -INFINITY;
    for (int k = 0; k < 9; k++) {
        const double value = clamped(&j, before_sharpening, &e->to, x + k % 3 - 1, y + k / 3 - 1);
        if (k == 4) centre = value;
        blurred += binomial[k % 3] * binomial[k / 3] * value;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    const double sharp = fmin(fmax(centre + e->sharpening * (centre - blurred), low), high);
    return fmin(fmax(sharp, 0), UINT8_MAX);
}
