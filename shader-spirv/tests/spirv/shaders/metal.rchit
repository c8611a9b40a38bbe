#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 light;
layout(location = 1) callableDataEXT float roughness;
layout(shaderRecordEXT) buffer Record { vec4 tint; };
void main() { executeCallableEXT(0, 1); light = tint * roughness * gl_HitTEXT; }
