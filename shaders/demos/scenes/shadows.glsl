// Ray-traced spheres on a polished floor, under a round lamp and the evening sky. It only gathers,
// so this one text is both a compute kernel and a legacy fragment shader.
//
// Shadows need no random rays: the lamp and a sphere are two discs in the sky of a point, and their
// overlap is how much light is lost.

const int SPHERES = 12, BOUNCES = 3;

#ifdef VULKAN
layout(binding = 1) uniform World {
    Camera camera;
    vec4 spheres[SPHERES], paints[SPHERES], lamp;
    vec2 size;
    int samples;
};
#else
uniform Camera camera;
uniform vec4 spheres[SPHERES], paints[SPHERES], lamp; // centre and radius; colour and mirror share
uniform vec2 size;
uniform int samples; // along each side of a pixel
#endif

const vec3 LAMP_LIGHT = vec3(95, 76, 55);
const vec3 ZENITH = vec3(0.02, 0.045, 0.12), HORIZON = vec3(0.16, 0.15, 0.22);
const float FAR = 1e4, HAZE = 0.0012, LIFT = 1e-3;
const int FLOOR = -1, SKY = -2;

vec3 sky(vec3 ray) { return mix(HORIZON, ZENITH, sqrt(clamp(ray.y, 0.0, 1.0))); }

float distance_to(vec4 sphere, vec3 from, vec3 ray) {
    vec3 offset = sphere.xyz - from;
    float along = dot(offset, ray),
          inside = sphere.w * sphere.w - dot(offset, offset) + along * along;
    return inside > 0.0 && along > 0.0 ? along - sqrt(inside) : FAR;
}

float angular_radius(vec4 sphere, vec3 from) {
    return asin(min(sphere.w / distance(sphere.xyz, from), 1.0));
}

float lamp_share(vec3 point, int self) {
    vec3 to_lamp = normalize(lamp.xyz - point);
    float lamp_angle = angular_radius(lamp, point), share = 1.0;
    for (int i = 0; i < SPHERES; i++) {
        float angle = angular_radius(spheres[i], point);
        float apart =
            2.0 * asin(min(0.5 * distance(normalize(spheres[i].xyz - point), to_lamp), 1.0));
        float most = min(angle * angle / (lamp_angle * lamp_angle), 1.0);
        if (i != self)
            share *=
                1.0 - most * (1.0 - smoothstep(abs(angle - lamp_angle), angle + lamp_angle, apart));
    }
    return share;
}

// The sky's light, less what each sphere hides and plus what it throws back.
vec3 ambient(vec3 point, vec3 normal, int self) {
    vec3 light = mix(HORIZON, ZENITH, 0.5 + 0.3 * normal.y);
    for (int i = 0; i < SPHERES; i++) {
        vec3 offset = spheres[i].xyz - point;
        float hidden = max(dot(normal, normalize(offset)), 0.0) * spheres[i].w * spheres[i].w /
                       dot(offset, offset);
        if (i != self) light = mix(light, 0.12 * paints[i].rgb, min(hidden, 1.0));
    }
    return light;
}

// Tiles whose edges soften with distance, where they would flicker.
vec4 floor_paint(vec3 point, float travelled) {
    vec2 wave = 4.0 * abs(fract(0.35 * point.xz) - 0.5) - 1.0;
    vec2 side = clamp(wave / (0.002 * travelled + 0.0002 * travelled * travelled), -1.0, 1.0);
    return vec4(vec3(0.36 + 0.13 * side.x * side.y), 0.03);
}

vec3 trace(vec3 from, vec3 ray) {
    vec3 light = vec3(0), carried = vec3(1);
    float travelled = 0.0;
    for (int bounce = 0; bounce < BOUNCES; bounce++) {
        float reach = ray.y < 0.0 ? min(-from.y / ray.y, FAR) : FAR;
        int hit = reach < FAR ? FLOOR : SKY;
        for (int i = 0; i < SPHERES; i++) {
            float to_sphere = distance_to(spheres[i], from, ray);
            if (to_sphere < reach) hit = i;
            reach = min(reach, to_sphere);
        }
        if (distance_to(lamp, from, ray) < reach)
            return light + carried * LAMP_LIGHT / (lamp.w * lamp.w);
        float clear = exp(-HAZE * reach * reach);
        light += carried * (1.0 - clear) * sky(ray);
        if (hit == SKY) break;

        travelled += reach;
        vec3 point = from + reach * ray, to_lamp = lamp.xyz - point;
        vec3 normal = hit == FLOOR ? vec3(0, 1, 0) : normalize(point - spheres[hit].xyz);
        vec4 paint = hit == FLOOR ? floor_paint(point, travelled) : paints[hit];
        float facing = max(dot(normal, normalize(to_lamp)), 0.0) / dot(to_lamp, to_lamp);
        float grazing = pow(clamp(1.0 + dot(normal, ray), 0.0, 1.0), 5.0),
              mirrored = mix(paint.a, 1.0, 0.7 * grazing);
        carried *= clear;
        light += carried * (1.0 - mirrored) * paint.rgb *
                 (ambient(point, normal, hit) + LAMP_LIGHT * facing * lamp_share(point, hit));
        carried *= mirrored * mix(vec3(1), paint.rgb, paint.a); // metal tints what it mirrors
        from = point + LIFT * normal;
        ray = reflect(ray, normal);
    }
    return light;
}

vec4 gather(ivec2 at) {
    vec3 colour = vec3(0);
    for (int i = 0; i < samples * samples; i++) {
        vec2 within = (vec2(i % samples, i / samples) + 0.5) / float(samples);
        colour += develop(trace(camera_eye(camera), camera_ray(camera, vec2(at) + within, size)));
    }
    return vec4(colour / float(samples * samples), 1);
}
