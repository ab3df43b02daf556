// What the scenes share: a camera, and the way from light to a pixel. It declares no resources,
// so the legacy back end's kernels can use it too.
#ifndef SCENE_GLSL
#define SCENE_GLSL

// Columns: right, up, forward, eye.
#define Camera mat4
const float FOCAL_LENGTH = 1.2; // in picture heights

vec3 camera_eye(Camera camera) { return camera[3].xyz; }

// Through a point of the picture, given in pixels from the top left.
vec3 camera_ray(Camera camera, vec2 pixel, vec2 size) {
    vec2 plane = (pixel - 0.5 * size) / size.y;
    return normalize(mat3(camera) * vec3(plane.x, -plane.y, FOCAL_LENGTH));
}

// A point's pixel, and its depth, which is negative behind the camera.
vec3 camera_project(Camera camera, vec3 point, vec2 size) {
    vec3 seen = (point - camera_eye(camera)) * mat3(camera);
    return vec3(0.5 * size + vec2(seen.x, -seen.y) * (FOCAL_LENGTH * size.y / seen.z), seen.z);
}

// From linear light to the display's range, with highlights that roll off as on film.
vec3 develop(vec3 light) {
    light = max(light, 0.0);
    vec3 toe = light * light / (light + 0.02);
    return pow(1.0 - exp(-1.3 * toe), vec3(1.0 / 2.2));
}

#ifdef VULKAN
uint pack_pixel(vec3 colour) { return packUnorm4x8(vec4(colour, 1)); }
#endif

#endif
