// All-pairs gravity (Elsen, Houston, Vishal, Darve, Hanrahan and Pande, 2006). A fragment feels the
// pull on four bodies, one for each render target, so one fetch serves four pairs. The sources are
// cut into slices, each with its own fragments, to keep the GPU full; a last pass adds them up.

uniform sampler2D bodies, pulls0, pulls1, pulls2, pulls3;
uniform int count, first, slice_length, slices;
uniform int slice_texels; // a fragment for every four targets
uniform float softening_squared;

#if OUTPUTS == 4

void gather(ivec2 at, out vec4 pulls[4]) {
    int slice = texel_index(at) / slice_texels, group = texel_index(at) - slice * slice_texels;
    vec3 targets[4];
    for (int i = 0; i < 4; i++) {
        targets[i] = texel(bodies, min(4 * group + i, count - 1)).xyz;
        pulls[i] = vec4(0.0);
    }
    int start = first + slice * slice_length;
    int end = slice < slices ? min(start + slice_length, count) : start;
    for (int source = start; source < end; source++) {
        vec4 body = texel(bodies, source);
        for (int i = 0; i < 4; i++) {
            vec3 r = body.xyz - targets[i];
            float nearness = inversesqrt(softening_squared + r.x * r.x + r.y * r.y + r.z * r.z);
            pulls[i].xyz += (body.w * nearness) * (nearness * nearness) * r;
        }
    }
}

#else

vec4 pull_of(int which, int index) {
    if (which < 2) return which == 0 ? texel(pulls0, index) : texel(pulls1, index);
    return which == 2 ? texel(pulls2, index) : texel(pulls3, index);
}

vec4 gather(ivec2 at) {
    int body = texel_index(at), group = min(body >> 2, slice_texels - 1);
    vec4 total = vec4(0.0);
    for (int slice = 0; slice < slices; slice++)
        total += pull_of(body & 3, slice * slice_texels + group);
    return total;
}

#endif
