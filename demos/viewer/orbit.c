#include "scene.h"

#include <cglm/cglm.h>

static const float RADIANS_PER_HEIGHT = 3, ZOOM_PER_NOTCH = 0.88F, MAX_PITCH = 1.5F;

camera orbit_update(orbit *view, const scene_frame *frame) {
    const float turn = frame->left_button ? RADIANS_PER_HEIGHT / (float)frame->height : 0;
    view->yaw -= turn * frame->motion[0];
    view->pitch = glm_clamp(view->pitch + turn * frame->motion[1], view->min_pitch, MAX_PITCH);
    view->distance *= powf(ZOOM_PER_NOTCH, frame->scroll);

    const float level = cosf(view->pitch);
    camera seen = {
        .forward = {-level * sinf(view->yaw), -sinf(view->pitch), -level * cosf(view->yaw)}};
    glm_vec3_crossn(seen.forward, GLM_YUP, seen.right);
    glm_vec3_cross(seen.right, seen.forward, seen.up);
    glm_vec3_copy(view->target, seen.eye);
    glm_vec3_muladds(seen.forward, -view->distance, seen.eye);
    return seen;
}
