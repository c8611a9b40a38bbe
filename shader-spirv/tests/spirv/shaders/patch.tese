#version 460
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec3 normals[];
layout(location = 1) patch in float height;
layout(location = 0) out vec3 normal;
void main() { normal = normals[0] * gl_TessCoord * height; }
