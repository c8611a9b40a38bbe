//! `as` on each lane of a vector.

impl<T: Number, const A: bool> Vector<T, 2, A> {
    fn as_vec2(self) -> Vec2 { cast_lanes(self) }
    fn as_dvec2(self) -> DVec2 { cast_lanes(self) }
    fn as_ivec2(self) -> IVec2 { cast_lanes(self) }
    fn as_uvec2(self) -> UVec2 { cast_lanes(self) }
    fn as_i8vec2(self) -> I8Vec2 { cast_lanes(self) }
    fn as_u8vec2(self) -> U8Vec2 { cast_lanes(self) }
    fn as_i16vec2(self) -> I16Vec2 { cast_lanes(self) }
    fn as_u16vec2(self) -> U16Vec2 { cast_lanes(self) }
    fn as_i64vec2(self) -> I64Vec2 { cast_lanes(self) }
    fn as_u64vec2(self) -> U64Vec2 { cast_lanes(self) }
}

impl<T: Number, const A: bool> Vector<T, 3, A> {
    fn as_vec3(self) -> Vec3 { cast_lanes(self) }
    fn as_dvec3(self) -> DVec3 { cast_lanes(self) }
    fn as_ivec3(self) -> IVec3 { cast_lanes(self) }
    fn as_uvec3(self) -> UVec3 { cast_lanes(self) }
    fn as_i8vec3(self) -> I8Vec3 { cast_lanes(self) }
    fn as_u8vec3(self) -> U8Vec3 { cast_lanes(self) }
    fn as_i16vec3(self) -> I16Vec3 { cast_lanes(self) }
    fn as_u16vec3(self) -> U16Vec3 { cast_lanes(self) }
    fn as_i64vec3(self) -> I64Vec3 { cast_lanes(self) }
    fn as_u64vec3(self) -> U64Vec3 { cast_lanes(self) }
    fn as_vec3a(self) -> Vec3A { cast_lanes(self) }
}

impl<T: Number, const A: bool> Vector<T, 4, A> {
    fn as_vec4(self) -> Vec4 { cast_lanes(self) }
    fn as_dvec4(self) -> DVec4 { cast_lanes(self) }
    fn as_ivec4(self) -> IVec4 { cast_lanes(self) }
    fn as_uvec4(self) -> UVec4 { cast_lanes(self) }
    fn as_i8vec4(self) -> I8Vec4 { cast_lanes(self) }
    fn as_u8vec4(self) -> U8Vec4 { cast_lanes(self) }
    fn as_i16vec4(self) -> I16Vec4 { cast_lanes(self) }
    fn as_u16vec4(self) -> U16Vec4 { cast_lanes(self) }
    fn as_i64vec4(self) -> I64Vec4 { cast_lanes(self) }
    fn as_u64vec4(self) -> U64Vec4 { cast_lanes(self) }
}

fn cast_lanes<T, U, const N: usize, const A: bool, const B: bool>(vector: Vector<T, N, A>) -> Vector<U, N, B> {
    gpu_vector(from_fn(|i| vector[i] as U))
}
