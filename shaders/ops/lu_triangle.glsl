// The arguments of the kernels that solve T X = B. An upper triangle is a lower one read backwards.
#include "lu_common.glsl"

layout(constant_id = 1) const bool UNIT_DIAGONAL = true;

layout(binding = 0) readonly buffer Factors { real factors[]; };
layout(binding = 1) buffer Values { real values[]; };

layout(push_constant) uniform Push {
    uvec4 t, b;
    uint rows, columns;
};
