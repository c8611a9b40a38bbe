fn scene(p: vec3f) -> f32 {
    let ball = length(p - vec3f(0.0, 0.0, 3.0)) - 1.0;
    let cube = length(max(abs(p - vec3f(1.5, -0.5, 3.5)) - 0.5, vec3f()));
    return min(min(ball, cube), p.y + 1.0 + 0.1 * sin(p.x * 3.0));
}

@fragment
fn main(@builtin(position) at: vec4f) -> @location(0) f32 {
    let ray = normalize(vec3f(at.xy / 384.0 - 0.5, 0.6));
    var depth = 0.0;
    for (var i = 0; i < 64; i++) {
        let gap = scene(ray * depth);
        if gap < 0.001 || depth > 20.0 { break; }
        depth += gap;
    }
    let hit = ray * depth;
    return clamp((scene(hit + vec3f(0.0, 0.1, 0.0)) - scene(hit)) * 10.0, 0.0, 1.0);
}
