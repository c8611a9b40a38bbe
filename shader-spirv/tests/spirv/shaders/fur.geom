#version 460
layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 3) in vec3 normals[];
layout(location = 0) out float along;
void main() { along = normals[2].x; gl_Layer = gl_PrimitiveIDIn; EmitVertex(); }
