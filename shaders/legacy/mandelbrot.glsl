// Escape times of four pixels at once, one in each channel. A pixel that has escaped stops counting
// and goes along for the ride.

uniform vec2 corner;
uniform float spacing;
uniform int iterations;

const int STRIDE = 8; // iterations between looks at whether all four are done

vec4 gather(ivec2 at) {
    vec4 cx = corner.x + spacing * vec4(4 * at.x + LANES);
    float cy = corner.y + spacing * float(at.y);
    vec4 x = cx, y = vec4(cy), counts = vec4(1.0), alive = vec4(1.0);
    for (int done = 1; done < iterations && alive != vec4(0.0); done += STRIDE) {
        for (int i = 0; i < STRIDE; i++) {
            vec4 yy = y * y;
            alive = mix(vec4(0.0), alive, lessThanEqual(x * x + yy, vec4(4.0)));
            counts += alive;
            y = (x + x) * y + cy;
            x = x * x + (cx - yy);
        }
    }
    return min(counts, float(iterations));
}
