#version 450
layout(local_size_x = 128) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
shared uint sums[128];

void main() {
    uint lane = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x;
    uint sum = i < n ? source[i] : 0;
    for (uint gap = 1; gap < 128; gap *= 2) {
        sums[lane] = sum;
        barrier();
        if (lane >= gap) sum += sums[lane - gap];
        barrier();
    }
    if (i < n) target[i] = sum;
}
