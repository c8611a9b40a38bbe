#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { vec4 source[]; };
layout(binding = 1) buffer Target { vec4 target[]; };

const float WEIGHTS[5] = float[](0.0625, 0.25, 0.375, 0.25, 0.0625);

void main() {
    ivec2 id = ivec2(gl_GlobalInvocationID.xy);
    FLOATS vec4 sum = vec4(0.0);
    for (int y = 0; y < 5; y++) {
        for (int x = 0; x < 5; x++) {
            ivec2 at = min(max(id + ivec2(x, y) - 2, 0), int(n) - 1);
            sum += source[at.y * int(n) + at.x] * (WEIGHTS[x] * WEIGHTS[y]);
        }
    }
    target[id.y * int(n) + id.x] = sum;
}
