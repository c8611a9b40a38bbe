var<immediate> n: u32;
@group(0) @binding(0) var<storage> source: array<f32>;
@group(0) @binding(1) var<storage, read_write> sink: array<f32>;
var<workgroup> a: array<array<f32, 8>, 8>;
var<workgroup> b: array<array<f32, 8>, 8>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    var sum = 0.0;
    for (var tile = 0u; tile < n / 8; tile++) {
        a[local.y][local.x] = source[id.y * n + tile * 8 + local.x];
        b[local.y][local.x] = source[(n + tile * 8 + local.y) * n + id.x];
        workgroupBarrier();
        for (var k = 0u; k < 8; k++) { sum += a[local.y][k] * b[k][local.x]; }
        workgroupBarrier();
    }
    sink[id.y * n + id.x] = sum;
}
