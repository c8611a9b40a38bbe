//! The modules of the crates that the shader library stands for: `core` with `std` and `alloc`, glam, half and the
//! runtime. Each of the library's public items says which module it is in.

use shader_ir::Scalar;

use super::{ItemRef, Namespace, Res, Unseen};
use crate::parse::ast::{Name, is_capitalized};
use crate::resolve::library;

macro_rules! names {
    ($($name:ident)*) => { &[$(stringify!($name)),*] };
}

const PRELUDE: &[&str] = names!(
    Option Result Clone Copy Default PartialEq Eq PartialOrd Ord From Into TryFrom TryInto AsRef
    AsMut Extend FromIterator Iterator IntoIterator DoubleEndedIterator ExactSizeIterator Fn FnMut FnOnce Sized Send
    Sync Unpin Drop drop size_of size_of_val align_of align_of_val Box String ToOwned ToString Vec
);

const MACROS: &[&str] = names!(
    assert assert_eq assert_ne cfg cfg_select column compile_error concat dbg debug_assert debug_assert_eq
    debug_assert_ne env eprint eprintln file format format_args include include_bytes include_str line matches
    module_path option_env panic print println stringify thread_local todo unimplemented unreachable vec write writeln
    is_x86_feature_detected
);

const FLOAT_CONSTANTS: &[&str] = names!(
    PI TAU FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8 FRAC_1_PI FRAC_2_PI
    FRAC_2_SQRT_PI SQRT_2 FRAC_1_SQRT_2 E LOG2_E LOG2_10 LOG10_E LOG10_2 LN_2 LN_10 EULER_GAMMA GOLDEN_RATIO
);

const SCALAR_CONSTANTS: &[&str] = names!(
    MIN MAX EPSILON INFINITY NEG_INFINITY NAN MIN_POSITIVE DIGITS MANTISSA_DIGITS RADIX
    MIN_EXP MAX_EXP MIN_10_EXP MAX_10_EXP
);

/// What the library has of the runtime and of glam, and the runtime's prelude leaves out.
const NOT_IN_THE_RUNTIMES_PRELUDE: &[&str] = names!(
    FloatExt DAffine2 DAffine3 bvec3a bvec4a Texture DepthTexture StorageImage
    SubgroupValue SubgroupNumber SubgroupBits Differentiable MatrixA MatrixB Accumulator workgroup_size
    CombinedTexture CombinedDepthTexture RayScene Ray Hit Mesh Unorm8x4 Snorm8x4 Unorm16x2 Snorm16x2 Unorm16x4 Snorm16x4
);

pub fn is_float_constant(name: &str) -> bool {
    FLOAT_CONSTANTS.contains(&name)
}

pub fn is_in_prelude(name: &str) -> bool {
    PRELUDE.contains(&name)
}

/// A type that the language itself names.
pub fn primitive(name: &str) -> Option<Scalar> {
    Scalar::named(name).filter(|scalar| *scalar != Scalar::F16)
}

fn item(name: &str, space: Namespace, is_in: impl Fn(&str) -> bool) -> Option<Res> {
    library::find(name, space, |chunk| chunk.module.is_some_and(&is_in)).map(|chunk| Res::Item(ItemRef::Library(chunk)))
}

/// What a name means where nothing else has it.
pub fn prelude(name: &Name, space: Namespace) -> Option<Res> {
    let variant = |of: &str, index| match item(of, Namespace::Type, |_| true)? {
        Res::Item(item) => Some(Res::Variant(item, index)),
        _ => None,
    };
    let lacking = || Some(Res::Unseen(Unseen { path: name.clone(), reason: None }));
    match &**name {
        _ if space == Namespace::Macro => MACROS.contains(&&**name).then(|| Res::StandardMacro(name.clone())),
        "None" => variant("Option", 0),
        "Some" => variant("Option", 1),
        "Ok" => variant("Result", 0),
        "Err" => variant("Result", 1),
        _ if space == Namespace::Type && primitive(name).is_some() => primitive(name).map(Res::Scalar),
        _ if is_in_prelude(name) && is_capitalized(name) == (space == Namespace::Type) => {
            item(name, space, |module| module.starts_with("core")).or_else(lacking)
        }
        _ => None,
    }
}

/// What the library has of this name in a module.
pub fn member(module: &str, name: &Name, space: Namespace) -> Option<Res> {
    let inner = |path: &str| (space == Namespace::Type).then(|| Res::StandardModule(path.into()));
    let segments: Vec<_> = module.split("::").collect();
    let constant =
        |scalar: &str| (space == Namespace::Value).then_some(Res::ScalarConstant(primitive(scalar)?, name.clone()));
    match (&segments[..], &**name) {
        (["core"] | ["core", "prelude", _], _) if space == Namespace::Macro => prelude(name, space),
        _ if space == Namespace::Macro => None,
        (["core", "prelude", _], _) => prelude(name, space),
        (["core", "primitive"], _) => prelude(name, Namespace::Type).filter(|_| space == Namespace::Type),
        (["core", "ffi"] | ["core", "os", "raw"], _) if space == Namespace::Type => c_type(name).map(Res::Scalar),
        (["core", "f32" | "f64"], "consts") => inner(&format!("{module}::consts")),
        (["core", scalar, "consts"], _) if is_float_constant(name) => constant(scalar),
        (["core", scalar], _) if SCALAR_CONSTANTS.contains(&&**name) => constant(scalar),
        (["core", "sync", "atomic"], "Ordering") => member("core::cmp", name, space),
        (["shader_runtime"], "half") => inner(name),
        (["shader_runtime"], "glam" | "prelude" | "gpu" | "format" | "dimension") => {
            inner(&format!("{module}::{name}"))
        }
        (["half"], "prelude") => inner("half"),
        (["half"] | ["shader_runtime", "prelude"], "f16") => {
            (space == Namespace::Type).then_some(Res::Scalar(Scalar::F16))
        }
        (["shader_runtime", "prelude"], _) if !NOT_IN_THE_RUNTIMES_PRELUDE.contains(&&**name) => {
            item(name, space, |real| matches!(real, "glam" | "shader_runtime::gpu" | "shader_runtime::format"))
        }
        (["glam", ..] | ["shader_runtime", "glam", ..], _) => item(name, space, |real| real == "glam"),
        _ => item(name, space, |real| real == module),
    }
}

fn c_type(name: &str) -> Option<Scalar> {
    Some(match name {
        "c_schar" => Scalar::I8,
        "c_uchar" => Scalar::U8,
        "c_short" => Scalar::I16,
        "c_ushort" => Scalar::U16,
        "c_int" => Scalar::I32,
        "c_uint" => Scalar::U32,
        "c_longlong" => Scalar::I64,
        "c_ulonglong" => Scalar::U64,
        "c_float" => Scalar::F32,
        "c_double" => Scalar::F64,
        _ => return None,
    })
}

/// What a path means that goes to a name which the library lacks. std's modules are those of its names in lowercase.
pub fn unseen(module: &str, name: &Name, space: Namespace) -> Option<Res> {
    let path: Name = format!("{module}::{name}").into();
    let is_a_type = is_capitalized(name) && name.contains(char::is_lowercase);
    let is_of_a_scalar = !is_a_type && module.strip_prefix("core::").and_then(primitive).is_some();
    let is_known = [Namespace::Type, Namespace::Value].iter().any(|space| member(module, name, *space).is_some());
    match space {
        _ if is_known || is_of_a_scalar => None,
        Namespace::Type if !is_capitalized(name) && module != "half" => Some(Res::StandardModule(path)),
        Namespace::Macro if !module.starts_with("core::") || is_capitalized(name) => None,
        Namespace::Value if module == "core" => None,
        _ => Some(Res::Unseen(Unseen { path, reason: None })),
    }
}

/// The names of the traits that a glob of a module brings.
pub fn traits(module: &str) -> impl Iterator<Item = Name> {
    library::public_traits().map(Name::from).filter(move |name| member(module, name, Namespace::Type).is_some())
}

/// What to write instead of a name of std that no shader can have.
pub fn advice(name: &str) -> Option<String> {
    let (lacks, instead) = match name {
        "Vec" | "VecDeque" | "BinaryHeap" => ("no heap", "use an array, or pass a buffer as a slice"),
        "Box" | "Rc" | "Arc" => ("no heap", "hold the value itself"),
        "HashMap" | "HashSet" | "BTreeMap" | "BTreeSet" => ("no heap", "use an array, or pass a buffer as a slice"),
        "String" | "ToString" => ("no heap", "use an enum or a number; `println!` can print values"),
        "f128" => ("no 128-bit floats", "use `f64`"),
        "RefCell" | "Mutex" | "RwLock" => ("no locks", "use a `Cell`, or an atomic"),
        "AtomicBool" | "AtomicUsize" | "AtomicIsize" | "AtomicU8" | "AtomicI8" | "AtomicU16" | "AtomicI16" => {
            ("only atomics of 32 and 64 bits", "use `AtomicU32`")
        }
        _ => return None,
    };
    Some(format!("a shader has {lacks}, so it can't use `{name}`; {instead}"))
}
