#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(push_constant) uniform Parameters { uint n; };
layout(binding = 0) readonly buffer Source { float source[]; };
layout(binding = 1) buffer Target { float target[]; };

float scene(vec3 p) {
    float ball = length(p - vec3(0.0, 0.0, 3.0)) - 1.0;
    float box = length(max(abs(p - vec3(1.5, -0.5, 3.5)) - 0.5, 0.0));
    return min(min(ball, box), p.y + 1.0 + 0.1 * sin(p.x * 3.0));
}

void main() {
    uvec2 id = gl_GlobalInvocationID.xy;
    vec3 ray = normalize(vec3(vec2(id) / float(n) - 0.5, 0.6));
    float depth = 0.0;
    for (int i = 0; i < 64; i++) {
        float gap = scene(ray * depth);
        if (gap < 0.001 || depth > 20.0) break;
        depth += gap;
    }
    vec3 hit = ray * depth;
    target[id.y * n + id.x] = clamp((scene(hit + vec3(0.0, 0.1, 0.0)) - scene(hit)) * 10.0, 0.0, 1.0);
}
