//! The names of glam's vectors, and their short constructors.

// module: glam
pub trait Vec2Swizzles {}
pub trait Vec3Swizzles {}
pub trait Vec4Swizzles {}

pub type Vec2 = Vector<f32, 2, false>;
pub type Vec3 = Vector<f32, 3, false>;
pub type Vec4 = Vector<f32, 4, false>;
pub type Vec3A = Vector<f32, 3, true>;
pub fn vec2(x: f32, y: f32) -> Vec2 { gpu_vector([x, y]) }
pub fn vec3(x: f32, y: f32, z: f32) -> Vec3 { gpu_vector([x, y, z]) }
pub fn vec4(x: f32, y: f32, z: f32, w: f32) -> Vec4 { gpu_vector([x, y, z, w]) }
pub fn vec3a(x: f32, y: f32, z: f32) -> Vec3A { gpu_vector([x, y, z]) }

pub type DVec2 = Vector<f64, 2, false>;
pub type DVec3 = Vector<f64, 3, false>;
pub type DVec4 = Vector<f64, 4, false>;
pub fn dvec2(x: f64, y: f64) -> DVec2 { gpu_vector([x, y]) }
pub fn dvec3(x: f64, y: f64, z: f64) -> DVec3 { gpu_vector([x, y, z]) }
pub fn dvec4(x: f64, y: f64, z: f64, w: f64) -> DVec4 { gpu_vector([x, y, z, w]) }

pub type IVec2 = Vector<i32, 2, false>;
pub type IVec3 = Vector<i32, 3, false>;
pub type IVec4 = Vector<i32, 4, false>;
pub fn ivec2(x: i32, y: i32) -> IVec2 { gpu_vector([x, y]) }
pub fn ivec3(x: i32, y: i32, z: i32) -> IVec3 { gpu_vector([x, y, z]) }
pub fn ivec4(x: i32, y: i32, z: i32, w: i32) -> IVec4 { gpu_vector([x, y, z, w]) }

pub type UVec2 = Vector<u32, 2, false>;
pub type UVec3 = Vector<u32, 3, false>;
pub type UVec4 = Vector<u32, 4, false>;
pub fn uvec2(x: u32, y: u32) -> UVec2 { gpu_vector([x, y]) }
pub fn uvec3(x: u32, y: u32, z: u32) -> UVec3 { gpu_vector([x, y, z]) }
pub fn uvec4(x: u32, y: u32, z: u32, w: u32) -> UVec4 { gpu_vector([x, y, z, w]) }

pub type I8Vec2 = Vector<i8, 2, false>;
pub type I8Vec3 = Vector<i8, 3, false>;
pub type I8Vec4 = Vector<i8, 4, false>;
pub fn i8vec2(x: i8, y: i8) -> I8Vec2 { gpu_vector([x, y]) }
pub fn i8vec3(x: i8, y: i8, z: i8) -> I8Vec3 { gpu_vector([x, y, z]) }
pub fn i8vec4(x: i8, y: i8, z: i8, w: i8) -> I8Vec4 { gpu_vector([x, y, z, w]) }

pub type U8Vec2 = Vector<u8, 2, false>;
pub type U8Vec3 = Vector<u8, 3, false>;
pub type U8Vec4 = Vector<u8, 4, false>;
pub fn u8vec2(x: u8, y: u8) -> U8Vec2 { gpu_vector([x, y]) }
pub fn u8vec3(x: u8, y: u8, z: u8) -> U8Vec3 { gpu_vector([x, y, z]) }
pub fn u8vec4(x: u8, y: u8, z: u8, w: u8) -> U8Vec4 { gpu_vector([x, y, z, w]) }

pub type I16Vec2 = Vector<i16, 2, false>;
pub type I16Vec3 = Vector<i16, 3, false>;
pub type I16Vec4 = Vector<i16, 4, false>;
pub fn i16vec2(x: i16, y: i16) -> I16Vec2 { gpu_vector([x, y]) }
pub fn i16vec3(x: i16, y: i16, z: i16) -> I16Vec3 { gpu_vector([x, y, z]) }
pub fn i16vec4(x: i16, y: i16, z: i16, w: i16) -> I16Vec4 { gpu_vector([x, y, z, w]) }

pub type U16Vec2 = Vector<u16, 2, false>;
pub type U16Vec3 = Vector<u16, 3, false>;
pub type U16Vec4 = Vector<u16, 4, false>;
pub fn u16vec2(x: u16, y: u16) -> U16Vec2 { gpu_vector([x, y]) }
pub fn u16vec3(x: u16, y: u16, z: u16) -> U16Vec3 { gpu_vector([x, y, z]) }
pub fn u16vec4(x: u16, y: u16, z: u16, w: u16) -> U16Vec4 { gpu_vector([x, y, z, w]) }

pub type I64Vec2 = Vector<i64, 2, false>;
pub type I64Vec3 = Vector<i64, 3, false>;
pub type I64Vec4 = Vector<i64, 4, false>;
pub fn i64vec2(x: i64, y: i64) -> I64Vec2 { gpu_vector([x, y]) }
pub fn i64vec3(x: i64, y: i64, z: i64) -> I64Vec3 { gpu_vector([x, y, z]) }
pub fn i64vec4(x: i64, y: i64, z: i64, w: i64) -> I64Vec4 { gpu_vector([x, y, z, w]) }

pub type U64Vec2 = Vector<u64, 2, false>;
pub type U64Vec3 = Vector<u64, 3, false>;
pub type U64Vec4 = Vector<u64, 4, false>;
pub fn u64vec2(x: u64, y: u64) -> U64Vec2 { gpu_vector([x, y]) }
pub fn u64vec3(x: u64, y: u64, z: u64) -> U64Vec3 { gpu_vector([x, y, z]) }
pub fn u64vec4(x: u64, y: u64, z: u64, w: u64) -> U64Vec4 { gpu_vector([x, y, z, w]) }

pub type BVec2 = Vector<bool, 2, false>;
pub type BVec3 = Vector<bool, 3, false>;
pub type BVec4 = Vector<bool, 4, false>;
pub type BVec3A = Vector<bool, 3, true>;
pub type BVec4A = Vector<bool, 4, true>;
pub fn bvec2(x: bool, y: bool) -> BVec2 { gpu_vector([x, y]) }
pub fn bvec3(x: bool, y: bool, z: bool) -> BVec3 { gpu_vector([x, y, z]) }
pub fn bvec4(x: bool, y: bool, z: bool, w: bool) -> BVec4 { gpu_vector([x, y, z, w]) }
pub fn bvec3a(x: bool, y: bool, z: bool) -> BVec3A { gpu_vector([x, y, z]) }
pub fn bvec4a(x: bool, y: bool, z: bool, w: bool) -> BVec4A { gpu_vector([x, y, z, w]) }
