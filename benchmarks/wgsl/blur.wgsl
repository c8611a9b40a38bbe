var<immediate> n: u32;
@group(0) @binding(0) var<storage> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> sink: array<vec4f>;

const WEIGHTS = array<f32, 5>(0.0625, 0.25, 0.375, 0.25, 0.0625);

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
    let id = vec2i(invocation.xy);
    var sum = vec4f();
    for (var y = 0; y < 5; y++) {
        for (var x = 0; x < 5; x++) {
            let at = min(max(id + vec2i(x, y) - 2, vec2i()), vec2i(i32(n) - 1));
            sum += source[at.y * i32(n) + at.x] * (WEIGHTS[x] * WEIGHTS[y]);
        }
    }
    sink[id.y * i32(n) + id.x] = sum;
}
