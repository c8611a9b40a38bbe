//! The descriptions of `shader-abi`, as the macro writes them and the runtime reads them. None of this is public API.

pub use shader_abi::proof::{Input as ProofInput, Interval, Operator, Proof, Step};
pub use shader_abi::report::{
    CUT_LOOP_MESSAGE, CallSite, Caller, LOG_HEADER_WORDS, Origin, PANIC_HEADER_WORDS, PRINT_HEADER_WORDS, Report,
    STOP_REQUEST,
};
pub use shader_abi::{
    Block, BlockPlace, EarlyTests, GridFit, Link, Message, MessageKind, Param, ParamKind, Portion, Shape, SliceUsage,
    Variant, VariantKind, stage,
};

/// The module that `dispatch` and `draw` run.
pub type Twin = shader_abi::Twin<&'static [u32], &'static [u8]>;

/// The same for other devices.
pub type TwinVariant = shader_abi::TwinVariant<&'static [u32]>;

/// Its large constant tables.
pub type Tables = shader_abi::Tables<&'static [u8]>;

/// What the simulator runs in its place.
pub type Simulation = shader_abi::Simulation<&'static [u8]>;
