#version 450
// subgroups: optional
layout(binding = 0) buffer Answer { uint answer; };
layout(constant_id = 0) const uint BASE = 40;

void main() { answer = BASE + WPL_SUBGROUPS; }
