#version 450
layout(local_size_x = 128) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Target { uint target[]; };
shared uint partial[128];

void main() {
    uint lane = gl_LocalInvocationIndex;
    partial[lane] = gl_GlobalInvocationID.x < n ? source[gl_GlobalInvocationID.x] : 0;
    for (uint stride = 64; stride > 0; stride /= 2) {
        barrier();
        if (lane < stride) partial[lane] += partial[lane + stride];
    }
    if (lane == 0) target[gl_WorkGroupID.x] = partial[0];
}
