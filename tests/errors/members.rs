//! A member of the shader library hides a user's trait only where the real type's does.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::probes::{in_the_library, module, refused_lines};

/// The start of the names of some of the library's files, and the types that those files give members.
const GROUPS: [(&str, &str); 7] = [
    (
        "glam/vector",
        "Vec2 Vec3 Vec3A Vec4 DVec2 DVec3 DVec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4 I8Vec2 U16Vec3 U64Vec4",
    ),
    ("glam/ma", "BVec2 BVec3 BVec4 Mat2 DMat2 Mat3 Mat3A DMat3 Mat4 DMat4"),
    ("glam/quaternion", "Quat DQuat"),
    ("glam/affine", "Affine2 DAffine2 Affine3 Affine3A DAffine3"),
    (
        "num/",
        "char u8 i8 u16 i16 u32 i32 u64 i64 usize isize f32 f64 shader_runtime::prelude::f16 NonZero<u32> \
         NonZero<i32> Wrapping<u32> Wrapping<i32> Saturating<u32> Saturating<i32>",
    ),
    (
        "core/",
        "[u8;2] [u8] [f32] bool Option<u32> Option<&u32> Result<u32,u32> Range<u32> RangeInclusive<u32> \
         RangeFrom<u32> RangeTo<u32> Bound<u32> ControlFlow<u32> core::cmp::Ordering",
    ),
    ("gpu/atomic", "AtomicU32 AtomicI32 AtomicU64"),
];

/// The names of the members in inherent `impl`s.
fn member_names(prefix: &str) -> BTreeSet<String> {
    let (folder, start) = prefix.split_once('/').unwrap();
    let (mut names, mut is_inherent) = (BTreeSet::new(), false);
    for file in crate::files(&Path::new("shader-compiler/library").join(folder)) {
        if !file.file_name().unwrap().to_string_lossy().starts_with(start) {
            continue;
        }
        for line in fs::read_to_string(file).unwrap().lines() {
            if line.starts_with(char::is_alphabetic) {
                is_inherent = line.starts_with("impl") && !line.contains(" for ");
            }
            let rest = ["    fn ", "    const fn ", "    const "].iter().find_map(|start| line.strip_prefix(start));
            names.extend(
                rest.filter(|_| is_inherent).and_then(|rest| rest.split(['(', '<', ':']).next()).map(String::from),
            );
        }
    }
    names
}

fn imports() -> String {
    format!(
        "use core::{{num::*, ops::{{Bound, ControlFlow, Range, RangeFrom, RangeInclusive, RangeTo}}, \
         sync::atomic::*}}; use shader_runtime::glam::{{{GLAM}}};",
        GLAM = GROUPS[..4].iter().flat_map(|(_, types)| types.split(' ')).collect::<Vec<_>>().join(", "),
    )
}

#[test]
fn the_real_types_have_every_member_that_a_user_can_see() {
    let imports = imports();
    let mut probes = Vec::new();
    for (prefix, types) in GROUPS {
        let names = member_names(prefix);
        probes.extend(types.split(' ').flat_map(|ty| in_the_library(&imports, ty, &names)));
    }
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("members.rs");
    fs::write(&file, module(&imports, &probes)).unwrap();
    let output =
        crate::rustc().args(["--crate-type=lib", "--error-format=short", "-Awarnings"]).arg(&file).output().unwrap();
    let refused = refused_lines("members.rs", &String::from_utf8_lossy(&output.stderr));
    let invented = (2..).zip(&probes).filter(|(line, _)| !refused.contains(line));
    let invented: Vec<_> = invented.map(|(_, (ty, name))| format!("{ty}::{name}")).collect();
    assert!(invented.is_empty(), "only the library has these: {}", invented.join(" "));
}
