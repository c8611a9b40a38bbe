#version 450
FLOATS layout(location = 0) out float shade;

float scene(vec3 p) {
    FLOATS float ball = length(p - vec3(0.0, 0.0, 3.0)) - 1.0;
    FLOATS float box = length(max(abs(p - vec3(1.5, -0.5, 3.5)) - 0.5, 0.0));
    return min(min(ball, box), p.y + 1.0 + 0.1 * sin(p.x * 3.0));
}

void main() {
    vec3 ray = normalize(vec3(gl_FragCoord.xy / 384.0 - 0.5, 0.6));
    float depth = 0.0;
    for (int i = 0; i < 64; i++) {
        float gap = scene(ray * depth);
        if (gap < 0.001 || depth > 20.0) break;
        depth += gap;
    }
    vec3 hit = ray * depth;
    shade = clamp((scene(hit + vec3(0.0, 0.1, 0.0)) - scene(hit)) * 10.0, 0.0, 1.0);
}
