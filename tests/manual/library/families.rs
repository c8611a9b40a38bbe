//! The real types that the page lists, since the library writes one generic `impl` for many of them.

/// Types that share a section, because they share most of their members.
pub struct Family {
    pub title: &'static str,
    /// How the paths of the library's files that give them members start.
    pub files: &'static str,
    /// The types, with `|` between them.
    types: &'static str,
}

impl Family {
    const fn new(title: &'static str, files: &'static str, types: &'static str) -> Self {
        Self { title, files, types }
    }

    pub fn types(&self) -> Vec<&'static str> {
        self.types.split('|').collect()
    }
}

pub const CORE: &[Family] = &[
    Family::new("Integers", "num/", "u8|u16|u32|u64|u128|usize|i8|i16|i32|i64|i128|isize"),
    Family::new("Floats", "num/", "f32|f64"),
    Family::new("Floats of 16 bits, from the crate half", "num/", "f16|bf16"),
    Family::new("Integers that are not zero", "num/", "NonZero<u32>|NonZero<i32>"),
    Family::new("Integers that wrap", "num/", "Wrapping<u32>|Wrapping<i32>"),
    Family::new("Integers that saturate", "num/", "Saturating<u32>|Saturating<i32>"),
    Family::new("Booleans", "core/", "bool"),
    Family::new("Characters", "num/", "char"),
    Family::new("String literals", "core/", "str"),
    Family::new("Arrays", "core/", "[T; N]"),
    Family::new("Slices", "", "[T]|[u8]|[[T; N]]"),
    Family::new("Options", "core/option", "Option<T>|Option<&T>|Option<Option<T>>|Option<(T, E)>|Option<Result<T, E>>"),
    Family::new("Results", "core/option", "Result<T, E>|Result<&T, E>|Result<Option<T>, E>|Result<Result<T, E>, E>"),
    Family::new("Ranges", "core/range", "Range<T>|RangeInclusive<T>|RangeFrom<T>|RangeTo<T>|RangeToInclusive<T>"),
    Family::new("Iterators that can peek", "core/adapters", "Peekable<Range<T>>"),
    Family::new("Iterators over slices", "core/slice", "Iter<T>|IterMut<T>"),
    Family::new(
        "Iterators over chunks",
        "core/pieces",
        "ChunksExact<T>|ChunksExactMut<T>|RChunksExact<T>|RChunksExactMut<T>",
    ),
    Family::new("Bounds", "core/", "Bound<T>|Bound<&T>"),
    Family::new("Orderings", "core/", "core::cmp::Ordering"),
    Family::new("Control flow", "core/", "ControlFlow<T>"),
    Family::new("Cells", "core/", "core::cell::Cell<T>"),
    Family::new("Values that are not dropped", "core/", "core::mem::ManuallyDrop<T>"),
    Family::new("Raw pointers", "core/", "*const T|*mut T"),
    Family::new("Atomics", "gpu/atomic", "AtomicU32|AtomicI32|AtomicU64|AtomicI64"),
];

pub const GLAM: &[Family] = &[
    Family::new("Vectors of floats", "glam/vector", "Vec2|Vec3|Vec3A|Vec4|DVec2|DVec3|DVec4"),
    Family::new(
        "Vectors of signed integers",
        "glam/vector",
        "IVec2|IVec3|IVec4|I8Vec2|I8Vec3|I8Vec4|I16Vec2|I16Vec3|I16Vec4|I64Vec2|I64Vec3|I64Vec4",
    ),
    Family::new(
        "Vectors of unsigned integers",
        "glam/vector",
        "UVec2|UVec3|UVec4|U8Vec2|U8Vec3|U8Vec4|U16Vec2|U16Vec3|U16Vec4|U64Vec2|U64Vec3|U64Vec4",
    ),
    Family::new("Vectors of booleans", "glam/", "BVec2|BVec3|BVec3A|BVec4|BVec4A"),
    Family::new("Matrices of 2 by 2", "glam/matrix2", "Mat2|DMat2"),
    Family::new("Matrices of 3 by 3", "glam/matrix3", "Mat3|Mat3A|DMat3"),
    Family::new("Matrices of 4 by 4", "glam/matrix4", "Mat4|DMat4"),
    Family::new("Quaternions", "glam/quaternion", "Quat|DQuat"),
    Family::new("Affine maps in 2D", "glam/affine2", "Affine2|DAffine2"),
    Family::new("Affine maps in 3D", "glam/affine3", "Affine3|Affine3A|DAffine3"),
];

/// One line that defines the names in those types.
pub fn imports() -> String {
    let glam: Vec<_> = GLAM.iter().flat_map(Family::types).collect();
    format!(
        "use core::{{iter::Peekable, num::*, sync::atomic::*}}; \
         use core::slice::{{ChunksExact, ChunksExactMut, Iter, IterMut, RChunksExact, RChunksExactMut}}; \
         use core::ops::{{Bound, ControlFlow, Range, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive}}; \
         use shader_runtime::{{glam::{{{}}}, half::{{bf16, f16}}}}; type T = u32; type E = u32; const N: usize = 2;",
        glam.join(", ")
    )
}
