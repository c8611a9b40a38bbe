//! What the compiler gives back.

use crate::Diagnostic;

/// A `#[shader]` item that has been checked.
#[derive(Debug, Default)]
pub struct Compiled {
    /// Its errors.
    pub diagnostics: Vec<Diagnostic>,
    /// What the expansion must have rustc confirm.
    pub absent_members: Vec<AbsentMember>,
    /// For a constant that rustc evaluates, the number under which the expansion must publish its bytes.
    pub splice: Option<u64>,
    /// [`MarkedId::roles`](crate::MarkedId::roles)
    pub early_roles: Vec<Roles>,
    /// The place that it was compiled for.
    pub site: Option<Site>,
    /// Present if a macro writes the same tokens in several places. They can't be told apart until rustc has settled
    /// `module_path!()` and `line!()`, so each compiles the entry point of some place, and publishes it for that place.
    pub stamps: Option<Stamps>,
}

/// What the host passes for a parameter that is no plain value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostRole {
    /// `&T`
    Uniform,
    /// `&[T]`
    Slice,
    /// `&mut [T]`
    SliceMut,
    /// `&[AtomicU32]` and the like
    Atomics,
    /// A sampler of either kind
    Sampler,
    /// `&I`, for a texture, an array of them or a storage image
    Image,
    /// `&mut I`
    ImageMut,
}

/// For each parameter of an entry point's instance, its role if it has one.
pub type Roles = Vec<Option<HostRole>>;

/// An inherent member that a type was taken to lack.
#[derive(Debug)]
pub struct AbsentMember {
    /// The type, in which `rt` stands for the runtime.
    pub ty: String,
    /// The member.
    pub name: String,
    /// The error if the type has it.
    pub otherwise: Diagnostic,
}

/// The places where a macro writes the same entry point.
#[derive(Clone, Copy, Debug)]
pub struct Stamps {
    /// Tells them from those of other entry points.
    pub group: u64,
    /// Whether one module has several.
    pub share_modules: bool,
}

/// An entry point, compiled for one place.
#[derive(Clone, Debug)]
pub struct Site {
    /// What `module_path!()` gives there.
    pub module_path: String,
    /// What `line!()` and `column!()` give there.
    pub place: (u32, u32),
    /// For an entry point without errors, one for each instance.
    pub entries: Vec<Entry>,
}

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// `#[shader(compute)]`
    Compute,
    /// `#[shader(vertex)]`
    Vertex,
    /// `#[shader(fragment)]`
    Fragment,
}

/// A compiled entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// The portable module.
    pub spirv: Vec<u32>,
    /// The module that the runtime runs.
    pub twin: Vec<u32>,
    /// A constant expression of the type `shader_runtime::__private::Compiled`, which holds both modules and describes
    /// them.
    pub description: String,
    /// What the host must pass.
    pub roles: Roles,
}
