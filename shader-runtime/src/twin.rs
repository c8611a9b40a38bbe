//! The contract between the compiler and the runtime: how to bind the module that `dispatch` and `draw` run, and
//! how to read what it reports. The macro writes these descriptions as constants. None of this is public API.

use crate::layout::Layout;
use crate::message::Message;

/// The `SpecId` of a `bool` that turns on the test for loops that the driver cut short.
pub const DETECT_CUT_LOOPS_SPEC_ID: u32 = 1000;

/// The `SpecId` of a `bool` that turns on the twin's ways around the other faults of the lavapipe that cuts loops.
pub const OLD_LAVAPIPE_SPEC_ID: u32 = 1001;

/// The message number in a panic slot which says that the driver cut a loop short.
pub const CUT_LOOP_MESSAGE: u32 = u32::MAX;

/// The bit in a panic slot's word 0 by which the host asks a running dispatch to stop.
pub const STOP_REQUEST: u32 = 1 << 31;

/// The words of a panic slot that come before the message's values.
pub const PANIC_HEADER_WORDS: u32 = 5;

/// The words of a print record that come before the message's values.
pub const PRINT_HEADER_WORDS: u32 = 2;

/// An entry point's second module. All of its descriptors are in set 0, and a vertex and a fragment twin never use
/// the same binding.
#[derive(Debug)]
pub struct Twin {
    /// The portable module's layout, for the name, the stage and the colour targets.
    pub layout: Layout,
    /// Tells one twin from another: a hash of `words` and the rest of this description.
    pub id: u128,
    /// SPIR-V 1.3. It may ask for `SignedZeroInfNanPreserve`, which is to be removed where the device lacks it.
    pub words: &'static [u32],
    /// For a vertex or fragment shader that reports: the same module without the report buffer, for devices on
    /// which that stage can't store.
    pub silent_words: Option<&'static [u32]>,
    /// `[1, 1, 1]` outside compute shaders.
    pub workgroup_size: [u32; 3],
    /// The workgroup memory that it declares.
    pub workgroup_bytes: u32,
    /// The locations that its varyings take.
    pub varying_locations: u32,
    /// How deep its branches and loops nest once every call is inlined.
    pub nesting: u32,
    /// One for each argument that the host passes, in order.
    pub params: &'static [Param],
    /// The by-value parameters and the runtime's own values.
    pub block: Block,
    /// Present if it can panic, print or loop.
    pub report: Option<Report>,
    /// Present if it has large constant tables.
    pub tables: Option<Tables>,
}

/// One argument of `dispatch`, `draw` or `with`.
#[derive(Debug)]
pub struct Param {
    /// The parameter's name.
    pub name: &'static str,
    /// How it reaches the shader.
    pub kind: ParamKind,
}

/// How an argument reaches the shader. Offsets are bytes from the start of the [`Block`].
#[derive(Clone, Copy, Debug)]
pub enum ParamKind {
    /// The value's bytes are copied into the block.
    Value {
        /// Where they go.
        offset: u32,
    },
    /// A storage buffer, bound from its first byte, with a range that is a multiple of 4 and holds at least one
    /// element past the slice.
    Slice {
        /// Its binding.
        binding: u32,
        /// Where two `u32`s go: the index of the slice's first element, and its length.
        offset: u32,
        /// What the shader does with it.
        usage: SliceUsage,
    },
    /// A uniform buffer, bound with its size rounded up to 16.
    Uniform {
        /// Its binding.
        binding: u32,
    },
    /// A specialization constant. A `bool` takes 4 bytes.
    Spec {
        /// Its `SpecId`.
        id: u32,
    },
    /// A sampled image, or an array of them.
    Texture {
        /// Its binding.
        binding: u32,
        /// The number of descriptors.
        count: u32,
    },
    /// A storage image.
    StorageImage {
        /// Its binding.
        binding: u32,
    },
    /// A sampler.
    Sampler {
        /// Its binding.
        binding: u32,
    },
}

/// What a shader does with a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SliceUsage {
    /// `&[T]`
    Read,
    /// `&mut [T]`, or a slice that holds atomics.
    Write,
    /// `#[input]`: the twin reads element `vertex_index` itself, or zeros past the end, so a pipeline has no vertex
    /// input state.
    Vertices,
    /// `#[input(instance)]`: likewise with `instance_index`.
    Instances,
}

/// The bytes that the runtime fills for each dispatch or draw. Whatever nothing below names must be zero.
#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug)]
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
#[derive(Debug)]
pub struct Tables {
    /// Its binding.
    pub binding: u32,
    /// The bytes of each table. Each starts at the next multiple of 4.
    pub contents: &'static [&'static [u8]],
}

/// How a twin reports, through one storage buffer of `u32`s that many dispatches can share. Its word 0 is 1.
///
/// Each dispatch gets a zeroed *panic slot* in it. An invocation that panics adds 1 to the slot's word 0, before any
/// other can notice. The first to do so then writes its index in `panics` (or [`CUT_LOOP_MESSAGE`]), three words that
/// name the invocation, the message's values, and the words of [`Caller::InSlot`]. The three are
/// `global_invocation_id`, or `[vertex_index, instance_index, 0]`, or the pixel and 0.
///
/// A loop that may have no end reads word 0 now and then, and its invocation stops unless that is zero. If the word is
/// exactly [`STOP_REQUEST`], the invocation adds 1 to it too. So a dispatch that leaves just that has run to its end.
///
/// A *print log* is a zeroed cursor word, a word with the log's capacity in words, a zeroed word that counts the
/// records that didn't fit, and then the records. An invocation adds its record's length to the cursor, unless that
/// is already past the capacity. If the record fits, it writes there the index of its dispatch's panic slot (never
/// 0), its index in `messages`, and the values. If not, it adds 1 to the count.
#[derive(Debug)]
pub struct Report {
    /// The buffer's binding.
    pub binding: u32,
    /// Where in the block a `u32` goes with the word index of the panic slot.
    pub slot: u32,
    /// The slot's length, header included.
    pub slot_words: u32,
    /// For a shader that prints: where in the block a `u32` goes with the word index of the print log.
    pub log: Option<u32>,
    /// Whether the only thing that it can report is a loop cut short. With [`DETECT_CUT_LOOPS_SPEC_ID`] off, such a
    /// twin never touches its slot.
    pub only_loops: bool,
    /// Everything that it can say.
    pub messages: &'static [Message],
    /// Each way in which it can panic.
    pub panics: &'static [Origin],
    /// The calls that lead to those.
    pub calls: &'static [CallSite],
    /// The string literals that values of type `&str` index.
    pub strings: &'static [&'static str],
}

/// A panic's message, and how the shader came to it.
#[derive(Debug)]
pub struct Origin {
    /// An index in [`Report::messages`].
    pub message: u32,
    /// The entry point's parameter that a failed index or range is into.
    pub parameter: Option<&'static str>,
    /// Who called the function that panicked.
    pub caller: Caller,
}

/// A call of one of the user's functions.
#[derive(Debug, PartialEq, Eq)]
pub struct CallSite {
    /// The function's name.
    pub callee: &'static str,
    /// The file that the call is in.
    pub file: &'static str,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// Who called the function that this call is in.
    pub caller: Caller,
}

/// Who called a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    /// The function is the entry point.
    Host,
    /// An index in [`Report::calls`].
    Call(u32),
    /// That index is in the panic slot, so many words after its header.
    InSlot(u32),
}
