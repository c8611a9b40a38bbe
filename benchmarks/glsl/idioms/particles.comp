#version 450
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 64) in;
struct Particle { vec3 position; vec3 velocity; float mass; float age; };
layout(push_constant) uniform Parameters { float dt; };
layout(scalar, binding = 0) buffer B0 { FLOATS Particle particles[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= particles.length()) return;
    particles[i].velocity += vec3(0.0, -9.8, 0.0) * dt * particles[i].mass;
    particles[i].position += particles[i].velocity * dt;
    particles[i].age += dt;
}
