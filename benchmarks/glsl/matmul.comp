#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };
shared float a[8][8], b[8][8];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    FLOATS float sum = 0.0;
    for (uint tile = 0; tile < n / 8; tile++) {
        a[y][x] = source[row * n + tile * 8 + x];
        b[y][x] = source[(n + tile * 8 + y) * n + column];
        barrier();
        for (uint k = 0; k < 8; k++) sum += a[y][k] * b[k][x];
        barrier();
    }
    target[row * n + column] = sum;
}
