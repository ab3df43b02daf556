// Nothing but multiply-adds, in sixteen independent chains: the ceiling of arithmetic.

uniform float factor, term;

const int ROUNDS = 1024, UNROLLED = 16;

vec4 gather(ivec2 at) {
    vec4 a = vec4(0.0, 0.25, 0.5, 0.75) + float((at.x + at.y) & 7);
    vec4 b = a + 1.0, c = a + 2.0, d = a + 3.0;
    for (int done = 0; done < ROUNDS; done += UNROLLED) {
        for (int i = 0; i < UNROLLED; i++) {
            a = a * factor + term;
            b = b * factor + term;
            c = c * factor + term;
            d = d * factor + term;
        }
    }
    return a + b + c + d;
}
