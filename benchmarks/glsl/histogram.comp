#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) atomicAdd(target[source[i] >> 24], 1);
}
