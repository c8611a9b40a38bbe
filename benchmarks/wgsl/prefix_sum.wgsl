var<immediate> n: u32;
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> sink: array<u32>;
var<workgroup> sums: array<u32, 128>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    var sum = 0u;
    if id.x < n { sum = source[id.x]; }
    for (var gap = 1u; gap < 128; gap *= 2) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= gap { sum += sums[lane - gap]; }
        workgroupBarrier();
    }
    if id.x < n { sink[id.x] = sum; }
}
