//! Which bare names are taken for the library's, and what to say about those that a shader can't have.

use super::library;
use crate::parse::tree::Namespace;

const STD_PRELUDE: [&str; 35] = [
    "Option",
    "Result",
    "Clone",
    "Copy",
    "Default",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "From",
    "Into",
    "TryFrom",
    "TryInto",
    "AsRef",
    "AsMut",
    "Extend",
    "FromIterator",
    "Iterator",
    "IntoIterator",
    "DoubleEndedIterator",
    "ExactSizeIterator",
    "Fn",
    "FnMut",
    "FnOnce",
    "Sized",
    "Send",
    "Sync",
    "Unpin",
    "drop",
    "size_of",
    "align_of",
    "Some",
    "None",
    "Ok",
    "Err",
];

/// Names of `core` that users import far more often than they define.
const IMPORTED: [&str; 9] =
    ["Ordering", "Wrapping", "Saturating", "PhantomData", "Sum", "Product", "Debug", "Display", "FpCategory"];

/// Modules that are imported to be named, as in `mem::swap`.
const MODULES: [&str; 7] = ["mem", "array", "iter", "cmp", "ops", "slice", "convert"];

const FLOAT_CONSTANTS: [&str; 19] = [
    "PI",
    "TAU",
    "FRAC_PI_2",
    "FRAC_PI_3",
    "FRAC_PI_4",
    "FRAC_PI_6",
    "FRAC_PI_8",
    "FRAC_1_PI",
    "FRAC_2_PI",
    "FRAC_2_SQRT_PI",
    "SQRT_2",
    "FRAC_1_SQRT_2",
    "E",
    "LOG2_E",
    "LOG2_10",
    "LOG10_E",
    "LOG10_2",
    "LN_2",
    "LN_10",
];

pub fn is_library_root(name: &str) -> bool {
    matches!(name, "core" | "std" | "alloc" | "glam" | "half" | "shader_runtime")
}

pub fn is_std_prelude(name: &str) -> bool {
    STD_PRELUDE.contains(&name)
}

pub fn is_float_constant(name: &str) -> bool {
    FLOAT_CONSTANTS.contains(&name)
}

/// The rest of `consts` is not taken for a bare name, since users have long defined their own.
pub fn is_in_float_consts(name: &str) -> bool {
    is_float_constant(name) || matches!(name, "EULER_GAMMA" | "GOLDEN_RATIO")
}

/// The real path that a bare name is taken to abbreviate. `space` is that of the name, not of the whole path.
pub fn real_path(name: &str, space: Namespace, is_last: bool) -> Option<String> {
    match name {
        "Some" | "None" => return Some(format!("core::option::Option::{name}")),
        "Ok" | "Err" => return Some(format!("core::result::Result::{name}")),
        "Relaxed" | "Acquire" | "Release" | "AcqRel" | "SeqCst" if space == Namespace::Value => {
            return Some(format!("core::sync::atomic::Ordering::{name}"));
        }
        "Less" | "Equal" | "Greater" if space == Namespace::Value => {
            return Some(format!("core::cmp::Ordering::{name}"));
        }
        "f16" if space == Namespace::Type => return Some("half::f16".into()),
        _ if !is_last && MODULES.contains(&name) => return Some(format!("core::{name}")),
        _ => {}
    }
    let module = library::find(name, space, |chunk| chunk.module.is_some())?.1.module?;
    let common =
        module == "core::ops" && name != "Bound" || module == "core::sync::atomic" || name.starts_with("NonZero");
    let is_ambient = match module.split("::").next() {
        Some("core") => common && name != "fence" || is_std_prelude(name) || IMPORTED.contains(&name),
        _ => module != "shader_runtime::dimension" && !matches!(name, "Texture" | "DepthTexture" | "StorageImage"),
    };
    is_ambient.then(|| format!("{module}::{name}"))
}

/// What to write instead of a name of std that no shader can have.
pub fn advice(name: &str) -> Option<String> {
    let (lacks, instead) = match name {
        "Vec" | "VecDeque" | "BinaryHeap" => ("no heap", "use an array, or pass a buffer as a slice"),
        "Box" | "Rc" | "Arc" => ("no heap", "hold the value itself"),
        "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => ("no heap", "use an array, or pass a buffer as a slice"),
        "String" | "ToString" => ("no heap", "use an enum or a number; `println!` can print values"),
        "u128" | "i128" | "f128" => ("no 128-bit types", "use 64 bits, or two halves"),
        "RefCell" | "Mutex" | "RwLock" => ("no interior mutability", "pass `&mut`, or use an atomic"),
        "AtomicBool" | "AtomicUsize" | "AtomicIsize" | "AtomicU8" | "AtomicI8" | "AtomicU16" | "AtomicI16" => {
            ("only atomics of 32 and 64 bits", "use `AtomicU32`")
        }
        _ => return None,
    };
    Some(format!("a shader has {lacks}, so it can't use `{name}`; {instead}"))
}
