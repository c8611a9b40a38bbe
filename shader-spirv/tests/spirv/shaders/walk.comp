#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_ray_query : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 32, local_size_x_id = 7, local_size_y = 2) in;
layout(constant_id = 1) const int TAPS = 3;
layout(constant_id = 2) const bool FAST = true;
layout(constant_id = 4) const double GAIN = -0.25;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; int64_t key; };
layout(push_constant) uniform Start { Node head; } start;
layout(set = 0, binding = 0) readonly buffer Taps { float taps[TAPS]; } filters[2];
layout(set = 0, binding = 1) writeonly buffer Sums { uint count; float16_t sums[]; };
layout(set = 0, binding = 2) uniform accelerationStructureEXT scene;
shared float tile[TAPS * 2 + 1];
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 9);
    float sum = filters[1].taps[0] * float(GAIN);
    for (Node node = start.head; node.key != -5000000000l; node = node.next) {
        switch (int(node.key)) { case -1: sum += 1; break; case 7: continue; default: sum = sqrt(sum); }
    }
    tile[gl_LocalInvocationIndex] = FAST ? subgroupAdd(sum) : sum;
    barrier();
    sums[gl_WorkGroupSize.x] = float16_t(tile[0]) * 0.1hf;
}
