// Lights what the splats saw, and the stirrer and the floor, which are traced here.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "particles.glsl"
#include "particles_view.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 2) readonly buffer Samples { uvec2 samples[]; };
layout(binding = 3) readonly buffer LampSamples { uvec2 lamp_samples[]; };
layout(binding = 4) writeonly buffer Pixels { uint pixels[]; };

layout(binding = 5) uniform View {
    Camera camera, lamp;
    vec2 size, lamp_size; // in samples
    int samples_across;   // a pixel
};

const vec3 LAMP_LIGHT = vec3(2.5, 2.2, 1.85), SKY_LIGHT = vec3(0.42, 0.52, 0.75);
const vec3 NIGHT = vec3(0.016, 0.02, 0.036), FLOOR_PAINT = vec3(0.035, 0.04, 0.06);
const vec3 BRASS = vec3(0.95, 0.85, 0.7);
const float FAR = 1e6;
const int TAPS = 8;

vec3 palette(float paint) {
    const vec3 stops[] = {vec3(0.01, 0.07, 0.45), vec3(0.0, 0.5, 0.55),   vec3(0.85, 0.85, 0.72),
                          vec3(1.0, 0.48, 0.02),  vec3(0.85, 0.05, 0.04), vec3(0.28, 0.01, 0.3)};
    const float along = paint * stops.length();
    return mix(stops[int(along) % stops.length()], stops[int(along + 1) % stops.length()],
               smoothstep(0.2, 0.8, fract(along)));
}

// A spiral in the unit disc, turned differently at neighbouring samples.
vec2 tap(int i, ivec2 at) {
    const float turn = fract(0.382 * i + 0.7549 * at.x + 0.5698 * at.y),
                angle = 6.283 * (turn - 0.5);
    return (i + 0.5) / TAPS * vec2(cos(angle), sin(angle));
}

uint index_in(vec2 extent, vec2 point) {
    const ivec2 at = ivec2(clamp(point, vec2(0), extent - 1));
    return at.y * int(extent.x) + at.x;
}

float as_distance(uint bits) { return bits == NOTHING ? FAR : uintBitsToFloat(bits); }

// 0 where the stirrer covers a light of this angular radius, and 1 where it is clear.
float past_stirrer(vec3 point, vec3 toward, float spread) {
    const vec3 offset = stirrer.xyz - point;
    const float along = dot(offset, toward), blur = spread * along;
    if (along <= 0) return 1;
    return smoothstep(-blur, blur, length(offset - along * toward) - stirrer.w);
}

float lamp_seen(vec3 point, ivec2 at) {
    const vec3 seen = camera_project(lamp, point, lamp_size), to_lamp = camera_eye(lamp) - point;
    const float blur = 0.008 * lamp_size.y, bias = 0.6 + 0.02 * basin_radius;
    float lit = 0;
    for (int i = 0; i < TAPS; i++) {
        const uint blocker = lamp_samples[index_in(lamp_size, seen.xy + blur * tap(i, at))].x;
        lit += smoothstep(-bias, 0, as_distance(blocker) - length(to_lamp) + 0.3 * bias) / TAPS;
    }
    return (seen.z > 0 ? lit : 1) * past_stirrer(point, normalize(to_lamp), 0.12);
}

// Nearer samples round about hide the sky.
float sky_seen(vec3 point, vec3 normal, float away, ivec2 at) {
    const float range = 1.5 + 0.05 * basin_radius, reach = range * FOCAL_LENGTH * size.y / away;
    float hidden = 0;
    for (int i = 0; i < TAPS; i++) {
        const vec2 near = clamp(floor(at + reach * tap(i, at)), vec2(0), size - 1) + 0.5;
        const float distance = as_distance(samples[index_in(size, near)].x);
        const vec3 offset = camera_eye(camera) + distance * camera_ray(camera, near, size) - point;
        hidden += max(dot(offset, normal) / (length(offset) + 0.05) - 0.1, 0) /
                  (1 + dot(offset, offset) / (4 * range * range));
    }
    return exp(-3.5 * hidden / TAPS);
}

vec3 lit(vec3 paint, float gloss, vec3 ray, float away, vec3 normal, ivec2 at) {
    const vec3 point = camera_eye(camera) + away * ray;
    const vec3 to_lamp = normalize(camera_eye(lamp) - point);
    const float sky = sky_seen(point, normal, away, at);
    const float highlight = gloss * pow(max(dot(normalize(to_lamp - ray), normal), 0), 70);
    const float rim = 0.25 * gloss * pow(1 + min(dot(ray, normal), 0), 4);
    return LAMP_LIGHT * lamp_seen(point, at) * (paint * max(dot(normal, to_lamp), 0) + highlight) +
           sky * ((SKY_LIGHT * (0.65 + 0.35 * normal.y) + 0.35 * paint) * paint + rim * SKY_LIGHT);
}

// The stirrer mirrors the sky, the lamp, and whichever sphere the camera sees that way.
vec3 mirrored(vec3 point, vec3 ray) {
    const float toward_lamp = dot(ray, normalize(camera_eye(lamp) - point));
    const vec3 sky = mix(2 * NIGHT, SKY_LIGHT, smoothstep(-0.1, 1.2, ray.y)) +
                     4 * LAMP_LIGHT * smoothstep(0.955, 0.975, toward_lamp);
    const vec3 seen = camera_project(camera, point + 1.5 * stirrer.w * ray, size);
    const uint sphere = samples[index_in(size, seen.xy)].y;
    const vec3 below = sphere == NOTHING ? FLOOR_PAINT : 0.7 * palette(spheres[sphere].w);
    return mix(below, sky, smoothstep(-0.25, 0.15, ray.y));
}

vec3 light_at(ivec2 at) {
    const vec3 eye = camera_eye(camera), ray = camera_ray(camera, at + 0.5, size);
    const uvec2 seen = samples[index_in(size, at)];
    const float away = as_distance(seen.x), to_stirrer = hit_ball(stirrer, eye, ray);
    if (to_stirrer > 0 && to_stirrer < away) {
        const vec3 point = eye + to_stirrer * ray;
        return BRASS * mirrored(point, reflect(ray, normalize(point - stirrer.xyz)));
    }
    if (seen.y != NOTHING) {
        const vec4 place = spheres[seen.y];
        return lit(palette(place.w), 1, ray, away, normalize(eye + away * ray - place.xyz), at);
    }
    if (ray.y > -1e-3) return NIGHT;
    const float to_floor = -eye.y / ray.y,
                out_from = length((eye + to_floor * ray).xz) / basin_radius;
    const vec3 floor_light = lit(FLOOR_PAINT, 0, ray, to_floor, vec3(0, 1, 0), at);
    return mix(NIGHT, floor_light, exp(-0.4 * out_from * out_from));
}

void main() {
    const ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), extent = ivec2(size) / samples_across;
    if (any(greaterThanEqual(pixel, extent))) return;
    vec3 colour = vec3(0);
    for (int i = 0; i < samples_across * samples_across; i++)
        colour += develop(
            light_at(pixel * samples_across + ivec2(i % samples_across, i / samples_across)));
    pixels[pixel.y * extent.x + pixel.x] = pack_pixel(colour / (samples_across * samples_across));
}
