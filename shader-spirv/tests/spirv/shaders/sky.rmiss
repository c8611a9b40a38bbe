#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec4 light;
void main() { light = gl_WorldRayDirectionEXT.yyyy; }
