// Escape times of four pixels at once, one in each channel. A pixel that has escaped stops counting
// and goes along for the ride.

uniform vec2 corner;
uniform float spacing;
uniform int iterations;

vec4 gather(ivec2 at) {
    vec4 cx = corner.x + spacing * vec4(4 * at.x + LANES);
    float cy = corner.y + spacing * float(at.y);
    vec4 x = vec4(0.0), y = vec4(0.0), counts = vec4(0.0), alive = vec4(1.0);
    for (int i = 0; i < iterations && alive != vec4(0.0); i++) {
        vec4 next_x = x * x - y * y + cx;
        y = 2.0 * x * y + cy;
        x = next_x;
        counts += alive;
        alive = mix(vec4(0.0), alive, lessThanEqual(x * x + y * y, vec4(4.0)));
    }
    return counts;
}
