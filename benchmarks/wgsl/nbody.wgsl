var<immediate> n: u32;
@group(0) @binding(0) var<storage> source: array<vec4f>;
@group(0) @binding(1) var<storage, read_write> sink: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= n { return; }
    let own = source[id.x].xyz;
    var pull = vec3f();
    for (var j = 0u; j < n; j++) {
        let other = source[j];
        let to = other.xyz - own;
        let inverse = 1.0 / sqrt(dot(to, to) + 0.01);
        pull += to * (other.w * inverse * inverse * inverse);
    }
    sink[id.x] = vec4f(pull, 0.0);
}
