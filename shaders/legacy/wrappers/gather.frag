// The legacy launch: the rasterizer runs the kernel once for each texel of the viewport.

layout(location = 0) out vec4 lgl_results[OUTPUTS];

void main() {
#if OUTPUTS == 1
    lgl_results[0] = gather(ivec2(gl_FragCoord.xy));
#else
    gather(ivec2(gl_FragCoord.xy), lgl_results);
#endif
}
