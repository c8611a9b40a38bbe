var<immediate> n: u32;
@group(0) @binding(0) var<storage> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> sink: array<u32>;
var<workgroup> partial: array<u32, 128>;

@compute @workgroup_size(128)
fn main(
    @builtin(global_invocation_id) id: vec3u,
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
) {
    var own = 0u;
    if id.x < n { own = source[id.x]; }
    partial[lane] = own;
    for (var stride = 64u; stride > 0; stride /= 2) {
        workgroupBarrier();
        if lane < stride { partial[lane] += partial[lane + stride]; }
    }
    if lane == 0 { sink[group.x] = partial[0]; }
}
