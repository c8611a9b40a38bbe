#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(scalar, binding = 0) buffer B0 { float data[]; };
const float C[8] = float[](0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9);

void main() {
    uint at = gl_GlobalInvocationID.x;
    if (at >= data.length()) return;
    FLOATS float v = data[at], sum = 1.5;
    for (int i = 0; i < 8; i++) sum = sum * v + C[i];
    data[at] = sum;
}
