#version 450
// See CommandExecutor::wait_for_last_frame().
layout(local_size_x = 1) in;
layout(binding = 0, std430) restrict readonly buffer From { uint from; };
layout(binding = 1, std430) restrict writeonly buffer To { uint to; };

void main() { to = from; }
