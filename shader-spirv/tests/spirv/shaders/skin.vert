#version 460
layout(location = 0) in vec3 position;
layout(location = 1) in mat3 frame;
layout(location = 4, component = 2) in uvec2 bones;
layout(set = 0, binding = 0) uniform Camera { mat4 view; layout(row_major) mat2x3 skew; float fades[3]; } camera;
layout(set = 0, binding = 1) uniform samplerBuffer weights;
layout(set = 3, binding = 0) uniform sampler2D never_used;
layout(push_constant) uniform Push { layout(offset = 16) vec4 shift; float scale; };
layout(location = 2) out Surface { mat2 warp; flat dvec3 far; vec2 uv[2]; layout(location = 12) float fog; } surface;
void main() {
    gl_Position = camera.view * vec4(frame * position * scale, 1) + shift + texelFetch(weights, int(bones.x));
    surface.fog = gl_VertexIndex;
}
