#version 450
// Counts its turns, to find a driver that ends long loops early.

layout(local_size_x = 1) in;
layout(binding = 0) buffer Probe {
    uint turns;
    uint state;
};
layout(push_constant) uniform Parameters { uint wanted; };

void main() {
    uint noise = 1; // a compiler cannot work this out ahead, so the loop stays
    uint turn = 0;
    for (; turn < wanted && noise != 0; turn++) {
        noise ^= noise << 13;
        noise ^= noise >> 17;
        noise ^= noise << 5;
    }
    turns = turn;
    state = noise;
}
