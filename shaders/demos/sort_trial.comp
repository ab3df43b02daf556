// Makes the input of a sort benchmark, or checks its output, without a trip to the host.
#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x = 128) in;

const uint RANDOM = 0, SORTED = 1, CONSTANT = 2, SKEWED = 3;

layout(push_constant) uniform Trial {
    uint count, distribution, segment_length;
    bool pairs, check;
};

layout(binding = 0) readonly buffer Random { uint random[]; };
layout(binding = 1) buffer Keys { uint keys[]; };
layout(binding = 2) buffer Values { uint values[]; };
layout(binding = 3) buffer Verdict { uint faults, imbalance; }; // both 0 for a right result

uint input_key(uint i) {
    switch (distribution) {
    case SORTED: return i * (~0u / count);
    case CONSTANT: return random[0];
    case SKEWED: return random[i] >> random[i] % 32; // as many keys in each power of two
    default: return random[i];
    }
}

uint fingerprint(uint key, uint i) {
    uint bits = (key + i / segment_length) * 0x9e3779b1u;
    return (bits ^ bits >> 15) * 0x85ebca6bu;
}

bool is_right(uint i) {
    if (pairs && (values[i] >= count || input_key(values[i]) != keys[i])) return false;
    if (i % segment_length == 0 || keys[i - 1] < keys[i]) return true;
    return keys[i - 1] == keys[i] && (!pairs || values[i - 1] < values[i]);
}

void main() {
    uint wrong = 0, difference = 0;
    for (uint i = gl_GlobalInvocationID.x; i < count;
         i += gl_NumWorkGroups.x * gl_WorkGroupSize.x) {
        if (check) {
            wrong += uint(!is_right(i));
            difference += fingerprint(keys[i], i) - fingerprint(input_key(i), i);
        } else {
            keys[i] = input_key(i);
            if (pairs) values[i] = i;
        }
    }
    if (wrong != 0) atomicAdd(faults, wrong);
    if (difference != 0) atomicAdd(imbalance, difference);
}
