#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(scalar, binding = 0) readonly buffer B0 { vec3 points[]; };
layout(scalar, binding = 1) readonly buffer B1 { uvec3 faces[]; };
layout(scalar, binding = 2) buffer B2 { FLOATS vec3 result[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= faces.length()) return;
    uvec3 face = faces[i];
    vec3 a = points[face.x], b = points[face.y], c = points[face.z];
    result[i] = normalize(cross(b - a, c - a));
}
