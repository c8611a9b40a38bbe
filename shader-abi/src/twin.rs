//! How to bind the module that `dispatch` and `draw` run.

use crate::layout::{Components, Layout};
use crate::proof::Proof;
use crate::report::Report;
use crate::{Message, Param};

/// An entry point's second module. All of its descriptors are in set 0, and the stages of one draw never use
/// the same binding.
///
/// rustc completes a module's words and a table's bytes. So the compiler has types of its own for those two, and the
/// runtime has others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Twin<Words: 'static, Bytes: 'static> {
    /// The portable module's layout, for the name, the stage and the colour targets.
    pub layout: Layout,
    /// Tells one twin from another: a hash of `words` and the rest of this description.
    pub id: u128,
    /// SPIR-V 1.5 at most. It may ask for `SignedZeroInfNanPreserve`, which is to be removed where the device lacks it.
    pub words: Words,
    /// For a vertex or fragment shader that reports: the same module without the report buffer, for devices on
    /// which that stage can't store.
    pub silent_words: Option<Words>,
    /// The same shader for other devices.
    pub variants: &'static [TwinVariant<Words>],
    /// `[1, 1, 1]` in a stage without workgroups.
    pub workgroup_size: [u32; 3],
    /// What becomes of a grid that ends inside a workgroup.
    pub grid_fit: GridFit,
    /// The workgroup memory that it declares.
    pub workgroup_bytes: u32,
    /// What it passes to the other stages of a draw, or takes from them.
    pub link: Link,
    /// How deep its branches and loops nest once every call is inlined.
    pub nesting: u32,
    /// One for each argument that the host passes, in order.
    pub params: &'static [Param],
    /// The by-value parameters and the runtime's own values.
    pub block: Block,
    /// Present if it can panic, print or loop.
    pub report: Option<Report>,
    /// Present if it has large constant tables.
    pub tables: Option<Tables<Bytes>>,
    /// Absent in a module from another compiler, which is told no facts and no quirks.
    pub proof: Option<Proof>,
    /// When the runtime is to add `EarlyFragmentTests`.
    pub early_tests: EarlyTests,
    /// Present in a compute shader, with the feature `simulator`.
    pub simulation: Option<&'static Simulation<Bytes>>,
    /// With the feature `reload`, how to compile it again. Only the compiler reads this.
    pub recipe: Option<&'static str>,
}

/// What a stage passes to the others of a draw, or takes from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link {
    /// Each varying's location, and its type.
    pub varyings: &'static [(u32, Components)],
    /// The number of clip distances.
    pub clip_distances: u32,
    /// Whether it gives `point_size`, or takes `point_coord`.
    pub has_points: bool,
    /// Whether it gives `layer`.
    pub has_layer: bool,
    /// Whether it takes `primitive_index`.
    pub has_primitive_index: bool,
    /// The most vertices that a mesh shader makes.
    pub vertices: u32,
    /// The most triangles.
    pub triangles: u32,
    /// The size of a task or a mesh shader's payload.
    pub payload_bytes: u32,
}

impl Link {
    /// That of a compute shader.
    pub const NONE: Self = Self {
        varyings: &[],
        clip_distances: 0,
        has_points: false,
        has_layer: false,
        has_primitive_index: false,
        vertices: 0,
        triangles: 0,
        payload_bytes: 0,
    };
}

/// What becomes of a grid that ends inside a workgroup. Unless it is rounded up, the shader has `#[each]` parameters,
/// and its last argument is the invocations along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GridFit {
    /// The whole workgroup runs.
    RoundedUp,
    /// The invocations past the grid do nothing.
    Exact,
    /// It is refused: the invocations past it would have no elements, and a barrier waits for them.
    WholeWorkgroups,
}

/// What the simulator runs in a twin's place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Simulation<Bytes: 'static> {
    /// The IR, with the source's own checks and branches.
    pub program: Bytes,
    /// The constants in it that rustc evaluates.
    pub splices: &'static [Bytes],
    /// What it can say.
    pub messages: &'static [Message],
    /// The `&str`s that those can show.
    pub strings: &'static [&'static str],
    /// Whether `dispatch` is to report its panics and prints.
    pub reports: bool,
}

/// A module that is bound as its twin is, and gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TwinVariant<Words> {
    /// How it differs.
    pub kind: VariantKind,
    /// Of the same version of SPIR-V.
    pub words: Words,
    /// Present if the twin's are.
    pub silent_words: Option<Words>,
    /// The workgroup memory that it declares.
    pub workgroup_bytes: u32,
    /// How deep its branches and loops nest.
    pub nesting: u32,
}

/// The runtime takes the first of these that the twin has and the device allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum VariantKind {
    /// It adds to an `AtomicF32`, or takes a dot product of packed bytes, with one instruction.
    Extensions,
    /// The twin's own module.
    Plain,
    /// All its integers have 32 bits. It takes those of its specialization constants that had not by [`spec_word_id`].
    WordIntegers,
}

/// The `SpecId` of word 0 or word 1 of the specialization constant with this id.
pub fn spec_word_id(id: u32, word: u32) -> u32 {
    id.wrapping_mul(2).wrapping_add(0x2000_0000 + word)
}

/// A fragment shader that stores anything runs before the depth test, unless it asks otherwise. One that stores only
/// its reports should not lose by them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EarlyTests {
    /// It is no fragment shader, or has effects of its own, or gives a depth or a sample mask.
    Never,
    /// It discards, and an early test would write the depth of a discarded fragment.
    UnlessDepthIsWritten,
    /// Only its colours show that it has run.
    Always,
}

/// The bytes that the runtime fills for each dispatch or draw. Whatever nothing below names must be zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// A multiple of 4, and of 16 in a uniform buffer. It may be 0.
    pub size: u32,
    /// How it is passed.
    pub place: BlockPlace,
    /// Where three `u32`s go that the twin adds to its workgroup id, when a grid is split.
    pub base_workgroup: Option<u32>,
    /// Where three `u32`s go with the whole grid's workgroups. Zeros, in an indirect dispatch, make the twin take
    /// the driver's count.
    pub total_workgroups: Option<u32>,
}

/// How a [`Block`] is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BlockPlace {
    /// As push constants.
    Push {
        /// The first byte: 64 in a fragment shader, else 0.
        offset: u32,
    },
    /// In a uniform buffer.
    Uniform {
        /// Its binding.
        binding: u32,
    },
}

/// A storage buffer that the twin only reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tables<Bytes: 'static> {
    /// Its binding.
    pub binding: u32,
    /// The bytes of each table. Each starts at the next multiple of 4.
    pub contents: &'static [Bytes],
}
