#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
layout(scalar, binding = 0) readonly buffer B0 { vec4 balls[]; };
layout(scalar, binding = 1) readonly buffer B1 { vec4 rays[]; };
layout(scalar, binding = 2) buffer B2 { float result[]; };

void main() {
    vec3 ray = rays[gl_GlobalInvocationID.x].xyz;
    FLOATS float best = -1.0;
    for (uint i = 0; i < balls.length(); i++) {
        vec4 ball = balls[i];
        FLOATS float along = dot(ball.xyz, ray), gap = along * along - dot(ball.xyz, ball.xyz) + ball.w * ball.w;
        if (gap >= 0.0) {
            float t = along - sqrt(gap);
            if (t > 0.0) best = best < 0.0 ? t : min(best, t);
        }
    }
    result[gl_GlobalInvocationID.x] = best;
}
