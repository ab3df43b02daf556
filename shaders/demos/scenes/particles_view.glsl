// Seeing spheres: what the splats and the shading share.
#include "scene.glsl"

const uint NOTHING = ~0u; // as a distance's bits, beyond every float; as a sphere, none

// How far along the ray a ball is hit, or a negative number.
float hit_ball(vec4 ball, vec3 from, vec3 ray) {
    const float nearest = dot(ball.xyz - from, ray);
    const vec3 miss = ball.xyz - from - nearest * ray;
    const float inside = ball.w * ball.w - dot(miss, miss);
    return inside > 0 ? nearest - sqrt(inside) : -1;
}
