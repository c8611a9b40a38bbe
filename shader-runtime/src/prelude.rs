//! What a file of shaders needs: `use shader_runtime::prelude::*;`

pub use glam::{
    Affine2, Affine3, Affine3A, BVec2, BVec3, BVec3A, BVec4, BVec4A, DMat2, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4,
    EulerRot, IVec2, IVec3, IVec4, Mat2, Mat3, Mat3A, Mat4, Quat, UVec2, UVec3, UVec4, Vec2, Vec2Swizzles, Vec3, Vec3A,
    Vec3Swizzles, Vec4, Vec4Swizzles, bvec2, bvec3, bvec4, dmat2, dmat3, dmat4, dquat, dvec2, dvec3, dvec4, ivec2,
    ivec3, ivec4, mat2, mat3, mat3a, mat4, quat, uvec2, uvec3, uvec4, vec2, vec3, vec3a, vec4,
};
#[cfg(feature = "sized-vectors")]
pub use glam::{
    I8Vec2, I8Vec3, I8Vec4, I16Vec2, I16Vec3, I16Vec4, I64Vec2, I64Vec3, I64Vec4, U8Vec2, U8Vec3, U8Vec4, U16Vec2,
    U16Vec3, U16Vec4, U64Vec2, U64Vec3, U64Vec4, i8vec2, i8vec3, i8vec4, i16vec2, i16vec3, i16vec4, i64vec2, i64vec3,
    i64vec4, u8vec2, u8vec3, u8vec4, u16vec2, u16vec3, u16vec4, u64vec2, u64vec3, u64vec4,
};
#[cfg(feature = "f16")]
pub use half::f16;

pub use crate::format::{
    Bgra8Srgb, Bgra8Unorm, Depth16Unorm, Depth24UnormStencil8, Depth32Float, Depth32FloatStencil8, Format as _, R8Uint,
    R8Unorm, R16Uint, R16Unorm, R32Float, R32Sint, R32Uint, Rg8Unorm, Rg11b10Float, Rg32Float, Rg32Sint, Rg32Uint,
    Rgb9e5Float, Rgb10a2Unorm, Rgba8Sint, Rgba8Snorm, Rgba8Srgb, Rgba8Uint, Rgba8Unorm, Rgba16Sint, Rgba16Uint,
    Rgba16Unorm, Rgba32Float, Rgba32Sint, Rgba32Uint,
};
#[cfg(feature = "f16")]
pub use crate::format::{R16Float, Rg16Float, Rgba16Float};
pub use crate::gpu::{
    AtomicF32, CombinedDepthTexture2d, CombinedDepthTexture2dArray, CombinedDepthTextureCube,
    CombinedDepthTextureCubeArray, CombinedTexture1d, CombinedTexture2d, CombinedTexture2dArray, CombinedTexture3d,
    CombinedTextureCube, CombinedTextureCubeArray, ComparisonSampler, DepthTexture2d, DepthTexture2dArray,
    DepthTextureCube, DepthTextureCubeArray, Sampler, StorageImage1d, StorageImage2d, StorageImage2dArray,
    StorageImage3d, Texture1d, Texture2d, Texture2dArray, Texture2dMultisampled, Texture3d, TextureCube,
    TextureCubeArray, assume_uniform, discard, dot4_i8_packed, dot4_u8_packed, dpdx, dpdy, fwidth, storage_barrier,
    subgroup_add, subgroup_all, subgroup_and, subgroup_any, subgroup_ballot, subgroup_barrier, subgroup_broadcast,
    subgroup_broadcast_first, subgroup_elect, subgroup_exclusive_add, subgroup_exclusive_mul, subgroup_inclusive_add,
    subgroup_inclusive_mul, subgroup_max, subgroup_min, subgroup_mul, subgroup_or, subgroup_shuffle,
    subgroup_shuffle_down, subgroup_shuffle_up, subgroup_shuffle_xor, subgroup_xor, workgroup_barrier,
};
#[cfg(feature = "vulkan")]
pub use crate::{Buffer, Device, Image};
pub use crate::{Instance as _, Workgroups, shader};
