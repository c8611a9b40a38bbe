#version 460
#extension GL_EXT_nonuniform_qualifier : require
layout(early_fragment_tests) in;
layout(location = 0) centroid in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 coverage;
layout(set = 1, binding = 0) uniform texture2D skins[];
layout(set = 0, binding = 4) uniform sampler filters[3];
layout(set = 0, binding = 3) uniform sampler2DArrayShadow shadows;
layout(set = 0, binding = 2, input_attachment_index = 1) uniform subpassInput below;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D trace;
layout(set = 0, binding = 0, r32ui) uniform uimageBuffer counts;
vec4 skin() { return textureLodOffset(sampler2D(skins[nonuniformEXT(material)], filters[1]), uv, 0.0, ivec2(1, -1)); }
void main() {
    if (uv.x < -1e-20) discard;
    colour = skin() * texture(shadows, vec4(uv, 0, 0.5)) + subpassLoad(below);
    coverage = vec4(imageAtomicAdd(counts, material, 1u));
    imageStore(trace, ivec2(gl_FragCoord.xy), colour);
}
