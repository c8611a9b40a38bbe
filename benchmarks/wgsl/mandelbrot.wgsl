var<immediate> n: u32;
@group(0) @binding(1) var<storage, read_write> sink: array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let c = vec2f(id.xy) / f32(n) * 3.0 - vec2f(2.0, 1.5);
    var z = vec2f();
    var steps = 0u;
    while steps < 200 && dot(z, z) <= 4.0 {
        z = vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps++;
    }
    sink[id.y * n + id.x] = f32(steps);
}
