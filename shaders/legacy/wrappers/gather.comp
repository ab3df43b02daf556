// The control: the same kernel on the same textures, with no rasterizer in the way.

layout(local_size_x = LGL_GROUP_WIDTH, local_size_y = LGL_GROUP_HEIGHT) in;
layout(binding = 0, rgba32f) restrict uniform image2D lgl_targets[OUTPUTS];
uniform ivec4 lgl_region;
uniform bool lgl_add;

void main() {
    if (any(greaterThanEqual(ivec2(gl_GlobalInvocationID.xy), lgl_region.zw))) return;
    ivec2 at = lgl_region.xy + ivec2(gl_GlobalInvocationID.xy);
    vec4 results[OUTPUTS];
#if OUTPUTS == 1
    results[0] = gather(at);
#else
    gather(at, results);
#endif
    if (lgl_add)
        for (int i = 0; i < OUTPUTS; i++) results[i] += imageLoad(lgl_targets[i], at);
    for (int i = 0; i < OUTPUTS; i++) imageStore(lgl_targets[i], at, results[i]);
}
