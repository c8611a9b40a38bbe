#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
struct Shape { uint tag; vec3 v; float s; };
layout(scalar, binding = 0) readonly buffer B0 { Shape shapes[]; };
layout(scalar, binding = 1) readonly buffer B1 { vec4 points[]; };
layout(scalar, binding = 2) buffer B2 { float result[]; };

void main() {
    vec3 p = points[gl_GlobalInvocationID.x].xyz;
    FLOATS float nearest = 1e9;
    for (uint i = 0; i < shapes.length(); i++) {
        Shape shape = shapes[i];
        float d = 1e9;
        if (shape.tag == 0) d = length(p - shape.v) - shape.s;
        else if (shape.tag == 1) d = dot(p, shape.v) + shape.s;
        nearest = min(nearest, d);
    }
    result[gl_GlobalInvocationID.x] = nearest;
}
