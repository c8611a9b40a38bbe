#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Target { FLOATS float target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) target[i] += 2.5 * source[i];
}
