#version 450
// Lowers a counter, raises a flag when it reaches zero, and fails when it would pass zero.
layout(local_size_x = 1) in;
layout(binding = 0) buffer State { uint done, left; };
layout(binding = 1) buffer Status { uint failure; };

void main() {
    if (left == 0)
        failure = 42;
    else
        done = uint(--left == 0);
}
