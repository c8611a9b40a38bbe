#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(scalar, binding = 0) readonly buffer B0 { mat4 models[]; };
layout(scalar, binding = 1) readonly buffer B1 { vec4 points[]; };
layout(scalar, binding = 2) buffer B2 { FLOATS vec4 result[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < result.length()) result[i] = models[i] * points[i];
}
