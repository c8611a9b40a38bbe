#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint n; };
layout(scalar, binding = 0) readonly buffer B0 { float a[]; };
layout(scalar, binding = 1) readonly buffer B1 { float b[]; };
layout(scalar, binding = 2) buffer B2 { float result[]; };

void main() {
    uint row = gl_GlobalInvocationID.x;
    FLOATS float sum = 0.0;
    for (uint k = 0; k < n; k++) sum += a[row * n + k] * b[k];
    result[row] = sum;
}
