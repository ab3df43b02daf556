// Moves each wave of the spectrum to the present. For both back ends.

const float GRAVITY = 9.81, TURN = 6.28318531;
const float CHOPPINESS = 1.15; // how far water gathers toward the crests

// `start` holds the amplitudes of the wave with this index and of the one that runs against it.
// Returns the wave's term of the heights, and that of the sideways shifts as x + iz.
vec4 wave_now(vec4 start, int index, int size, float side, float time) {
    ivec2 bin = ivec2(index & (size - 1), index / size);
    vec2 number = vec2(((bin + size / 2) & (size - 1)) - size / 2);
    float frequency = sqrt(GRAVITY * TURN / side * length(number)) / TURN;
    float angle = TURN * (fract(frequency * time + 0.5) - 0.5);
    vec2 sum = start.xy + start.zw, difference = start.xy - start.zw;
    vec2 height = sum * cos(angle) + vec2(-difference.y, difference.x) * sin(angle);
    vec2 heading = CHOPPINESS * number / max(length(number), 1.0);
    return vec4(height, height * heading.y + vec2(height.y, -height.x) * heading.x);
}

#ifndef VULKAN
uniform sampler2D waves;
uniform int size;
uniform float side, time;

// A texel of the heights, and one of the shifts, holds two waves.
void gather(ivec2 at, out vec4 results[OUTPUTS]) {
    int index = 2 * texel_index(at);
    vec4 first = wave_now(texel(waves, index), index, size, side, time);
    vec4 second = wave_now(texel(waves, index + 1), index + 1, size, side, time);
    results[0] = vec4(first.xy, second.xy);
    results[1] = vec4(first.zw, second.zw);
}
#endif
