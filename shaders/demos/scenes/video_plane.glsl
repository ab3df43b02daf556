// The plane that a stage of `video` reads: rows of bytes or of floats, from 0 to 255.

layout(constant_id = 0) const bool BYTES = false;
layout(binding = 0) readonly buffer Source { uint source[]; };

// Beyond its edges, a plane repeats its border.
float sample_at(ivec2 place, ivec2 size) {
    const ivec2 inside = clamp(place, ivec2(0), size - 1);
    const uint index = inside.y * size.x + inside.x;
    return BYTES ? float(source[index / 4] >> index % 4 * 8 & 0xffu)
                 : uintBitsToFloat(source[index]);
}
