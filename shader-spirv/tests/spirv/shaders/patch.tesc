#version 460
layout(vertices = 3) out;
layout(location = 0) in Corner { vec3 normal; vec2 uv; } corners[];
layout(location = 0) out vec3 normals[];
layout(location = 1) patch out Edge { float length; float bend; } edges[2];
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    normals[gl_InvocationID] = corners[gl_InvocationID].normal;
    edges[1].bend = 0.5;
    gl_TessLevelOuter[0] = 4;
}
