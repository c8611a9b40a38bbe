#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) buffer Target { vec4 target[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    FLOATS vec3 own = source[i].xyz, pull = vec3(0.0);
    for (uint j = 0; j < n; j++) {
        vec4 other = source[j];
        vec3 to = other.xyz - own;
        float inverse = 1.0 / sqrt(dot(to, to) + 0.01);
        pull += to * (other.w * inverse * inverse * inverse);
    }
    target[i] = vec4(pull, 0.0);
}
