#version 450
// Marches a ray to the water under a low sun. Slopes too fine for a pixel become roughness, which
// widens the sun's glitter toward the horizon (Bruneton, Neyret and Holzschuch, "Real-time
// realistic ocean lighting using seamless transitions from geometry to BRDF", 2010).
#extension GL_GOOGLE_include_directive : require
#include "ocean_surface.glsl"
#include "scene.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 1) const int MARCH_STEPS = 8;
layout(constant_id = 2) const int RAYS = 1; // along each side of a pixel
layout(binding = 0) restrict writeonly buffer Pixels { uint pixels[]; };
layout(binding = 1) restrict readonly buffer Shapes { uvec2 shapes[]; };
layout(binding = 2) restrict readonly buffer Shades { uvec2 shades[]; };
layout(push_constant) uniform View {
    Camera camera;
    vec2 size;
    float side;
};

const float CREST = 2.4, HAZE_DISTANCE = 3500; // in metres
const vec3 SUN = normalize(vec3(0.36, 0.135, -1)), SUNLIGHT = vec3(1, 0.62, 0.32);
const vec3 ZENITH = vec3(0.035, 0.12, 0.34), HORIZON = vec3(0.5, 0.47, 0.52);
const vec3 DEEP = vec3(0.003, 0.02, 0.036), SHALLOW = vec3(0.008, 0.115, 0.11);

// The same map, shrunk and turned, stands in for ripples that the grid is too coarse for.
const mat2 RIPPLES = mat2(0.8, 0.6, -0.6, 0.8) * 6.3;
const float RIPPLE_SHARE = 0.85;

vec4 bilinear(bool shade, vec2 place, int level) {
    const vec2 at = (fract(place / side) * SIZE + 0.5) / float(1 << level) - 0.5, part = fract(at);
    vec4 corners[4];
    for (int i = 0; i < 4; i++) {
        const int index = sample_index(ivec2(floor(at)) + ivec2(i & 1, i >> 1), level);
        corners[i] = unpack_sample(shade ? shades[index] : shapes[index]);
    }
    return mix(mix(corners[0], corners[1], part.x), mix(corners[2], corners[3], part.x), part.y);
}

float level_for(float footprint) {
    return clamp(log2(footprint * SIZE / side), 0, findMSB(SIZE) - 1);
}

vec4 shade_at(vec2 place, float footprint) {
    const float level = level_for(footprint);
    return mix(bilinear(true, place, int(level)), bilinear(true, place, int(level) + 1),
               fract(level));
}

float noise(vec2 place) {
    const vec2 part = smoothstep(0, 1, fract(place));
    const uvec2 cell = uvec2(ivec2(floor(place)));
    uvec4 bits =
        (cell.x + uvec4(0, 1, 0, 1)) * 0x9e3779b1u ^ (cell.y + uvec4(0, 0, 1, 1)) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    const vec2 sides = mix(vec2(bits.xy >> 8), vec2(bits.zw >> 8), part.y);
    return mix(sides.x, sides.y, part.x) / float(1 << 24);
}

vec3 clear_sky(vec3 ray) {
    const float low = exp(-6.5 * max(ray.y, 0)), toward = 0.5 + 0.5 * dot(ray, SUN);
    const vec3 dusk = mix(HORIZON, vec3(1.3, 0.62, 0.27), pow(toward, 9));
    return mix(ZENITH, dusk, low) + SUNLIGHT * (0.3 * pow(toward, 70) + 1.2 * pow(toward, 900));
}

vec3 sky(vec3 ray) {
    vec2 place = ray.xz / (max(ray.y, 0) + 0.09) * vec2(0.55, 1.1);
    float cloud = 0;
    for (float weight = 0.5; weight > 0.02; weight /= 2) {
        cloud += weight * noise(place);
        place = mat2(1.7, 1.2, -1.2, 1.7) * place + 7;
    }
    const float toward = 0.5 + 0.5 * dot(ray, SUN);
    const vec3 rim = vec3(0.6, 0.42, 0.4) + SUNLIGHT * 1.7 * pow(toward, 24);
    const vec3 lit = mix(rim, vec3(0.17, 0.16, 0.22) + 0.12 * rim, smoothstep(0.53, 0.76, cloud));
    const vec3 clear = clear_sky(ray) + SUNLIGHT * 40 * smoothstep(0.99982, 0.9999, dot(ray, SUN));
    return mix(clear, lit, smoothstep(0.46, 0.64, cloud) * smoothstep(0.005, 0.1, ray.y) * 0.9);
}

struct Hit {
    float distance;
    vec2 rest; // where the water that is hit lies when the sea is calm
    vec4 shape;
};

// Each step also takes one more turn at undoing the sideways shift.
Hit march(vec3 eye, vec3 ray, float spread) {
    Hit hit = Hit(max((CREST - eye.y) / ray.y, 0), vec2(0), vec4(0));
    const float pace = 1 / (2.0 / MARCH_STEPS - ray.y), calm = -eye.y / ray.y;
    const int level = int(level_for(max(2 * spread * calm, 0.35)));
    for (int i = 0; i < MARCH_STEPS; i++) {
        const vec3 point = eye + hit.distance * ray;
        hit.rest = point.xz - hit.shape.xz;
        hit.shape = bilinear(false, hit.rest, level);
        hit.distance += pace * (point.y - hit.shape.y);
    }
    hit.rest = eye.xz + hit.distance * ray.xz - hit.shape.xz;
    return hit;
}

// The sun's share of a mirror whose slopes scatter around `slope` with this variance.
float glitter(vec3 ray, vec2 slope, float variance) {
    const vec3 halfway = normalize(SUN - ray);
    const vec2 miss = slope + halfway.xz / halfway.y;
    return exp(-dot(miss, miss) / variance) / (variance * pow(halfway.y, 4));
}

float fresnel(float cosine) { return 0.02 + 0.98 * pow(1 - clamp(cosine, 0, 1), 5); }

vec3 water(vec3 eye, vec3 ray, float spread) {
    const Hit hit = march(eye, ray, spread);
    const float footprint = hit.distance * spread / sqrt(0.02 - ray.y);
    const vec4 waves = shade_at(hit.rest, footprint);
    const vec4 ripples = shade_at(RIPPLES * hit.rest, length(RIPPLES[0]) * footprint);
    const vec2 slope = waves.xy + ripples.xy * RIPPLES * (RIPPLE_SHARE / length(RIPPLES[0]));
    const float variance = 0.002 + max(waves.z - dot(waves.xy, waves.xy), 0) +
                           0.3 * max(ripples.z - dot(ripples.xy, ripples.xy), 0);

    // Of slopes too fine to see, those that face the eye take up more of the pixel.
    const vec2 facing = ray.xz * min(0.5 * variance / (0.4 * sqrt(variance) - ray.y), 0.3);
    const vec3 normal = normalize(vec3(-slope - facing, 1).xzy);
    vec3 mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);

    const float thin = smoothstep(-0.5, 2.6, hit.shape.y + 1.2 * waves.w + 0.6 * ripples.w);
    const float backlit = 0.25 + pow(max(dot(ray, SUN), 0), 3);
    const vec3 body = DEEP + SHALLOW * thin * backlit * (0.25 + 1.4 * max(-dot(normal, ray), 0));
    vec3 light = mix(body, clear_sky(mirrored), fresnel(-dot(normal, ray)));
    light += SUNLIGHT * 0.06 * fresnel(dot(normalize(SUN - ray), SUN)) *
             glitter(ray, slope, variance) / max(-dot(normal, ray), 0.25);

    const float lace = hit.shape.w * (1 + 2.2 * ripples.w);
    const vec3 foam = vec3(0.4, 0.43, 0.5) + SUNLIGHT * max(dot(normal, SUN), 0);
    light = mix(light, foam, 0.85 * smoothstep(0.12, 1.1, lace));
    return mix(clear_sky(vec3(ray.x, 0, ray.z)), light, exp(-hit.distance / HAZE_DISTANCE));
}

void main() {
    const uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, uvec2(size)))) return;
    const float spread = 1 / (FOCAL_LENGTH * size.y * RAYS);
    vec3 colour = vec3(0);
    for (int i = 0; i < RAYS * RAYS; i++) {
        const vec3 ray = camera_ray(camera, pixel + (vec2(i % RAYS, i / RAYS) + 0.5) / RAYS, size);
        colour += develop(ray.y < -1e-4 ? water(camera_eye(camera), ray, spread) : sky(ray));
    }
    pixels[pixel.y * uint(size.x) + pixel.x] = pack_pixel(colour / (RAYS * RAYS));
}
