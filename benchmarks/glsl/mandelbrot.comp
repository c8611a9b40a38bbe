#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    FLOATS vec2 c = vec2(id) / float(n) * 3.0 - vec2(2.0, 1.5), z = vec2(0.0);
    uint steps = 0;
    while (steps < 200 && dot(z, z) <= 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps++;
    }
    target[id.y * n + id.x] = float(steps);
}
