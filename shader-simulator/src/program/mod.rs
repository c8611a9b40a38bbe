//! A shader as a list of steps on scalars.
//!
//! Each scalar of a variable has a *slot*, which holds it for every lane of a wave. The steps are in the source's order.
//! Lanes that jump wait at a *landing*, and go on when the others have come to it too:
//!
//! ```text
//! scope L {              Branch c     the lanes without `c` wait at landing 1
//!     if c {             …
//!         …              Jump 0
//!         jump L         Land 1
//!     }                  …
//!     …                  Jump 0
//!     jump L             Land 0       all of them again
//! }
//! ```

mod control;
mod matrices;
mod operations;
mod regions;

use std::fmt;

use rustc_hash::FxHashMap;
use shader_ir::interface::Builtin;
use shader_ir::simulation::Simulation;
use shader_ir::{Atomic, Barrier, CallId, Caller, Image, ImageType, MemoryId, Order, Scalar, Subgroup};

pub use self::regions::{Cell, Region, Segment, Space, Transfer};
use crate::kernels::Kernel;

/// Reading and translating a module recurse as deep as its blocks nest.
const STACK_BYTES: usize = 256 << 20;

pub struct Program {
    /// One for each argument that the host passes.
    pub parameters: Vec<Parameter>,
    /// The constants that rustc evaluates, which the host supplies too.
    pub splices: Vec<MemoryId>,
    pub(crate) workgroup_size: [u32; 3],
    pub(crate) zeroes_workgroup_memory: bool,
    pub(crate) has_exact_floats: bool,
    pub(crate) steps: Vec<Step>,
    pub(crate) start: usize,
    pub(crate) slots: usize,
    pub(crate) landings: usize,
    pub(crate) constants: Vec<u64>,
    /// One for each memory.
    pub(crate) regions: Vec<Region>,
    pub(crate) sites: Vec<Site>,
    /// The site of each step that reads or writes memory which may have races.
    pub(crate) accesses: Vec<SiteId>,
    pub(crate) has_shuffles: bool,
    pub(crate) has_fences: bool,
    /// The floats that each call of the library is given, one call after another.
    pub(crate) call_arguments: Vec<(Scalar, Operand)>,
    files: Vec<String>,
    calls: FxHashMap<CallId, (String, SiteId)>,
}

#[derive(Clone, Copy)]
pub enum Parameter {
    Memory(MemoryId),
    /// With its id.
    Spec(u32),
}

/// A place in the user's source. Lines and columns count from 1.
#[derive(Clone, Copy, Debug)]
pub struct Place<'p> {
    pub file: &'p str,
    pub line: u32,
    pub column: u32,
}

/// Where a step comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    file: Option<usize>,
    line: u32,
    column: u32,
    caller: Caller,
    /// Whether it is a part of a function of `core` or glam.
    pub is_in_library: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct SiteId(pub u32);

pub(crate) type Slot = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operand {
    Slot(Slot),
    /// An index in `constants`.
    Constant(usize),
}

pub(crate) enum Step {
    Compute(Compute),
    /// Copies each operand to its slot, one after another.
    Move {
        moves: Vec<(Operand, Slot)>,
        is_to_loop: bool,
    },
    /// The lanes whose condition differs wait at the landing. If that is all of them, goes to `skip`.
    Branch {
        condition: Operand,
        when: bool,
        landing: usize,
        skip: usize,
        site: SiteId,
    },
    Jump(usize),
    /// If no lane has come, goes to `skip`.
    Land {
        landing: usize,
        skip: usize,
    },
    /// Goes back to `start`, if any lane has come to the landing.
    Repeat {
        landing: usize,
        start: usize,
        site: SiteId,
    },
    Call {
        start: usize,
        call: CallId,
    },
    /// Ends a function for the lanes at its landing.
    Return(usize),
    Input(Input, Slot),
    Load(Transfer),
    Store(Transfer),
    /// The transfer's one cell takes the result.
    Atomic(Atomic, Order, Transfer, Vec<Operand>),
    /// Panics unless the condition holds.
    Check(Operand, Report),
    Print(Report),
    Barrier(Barrier, SiteId),
    AssumeUniform(Vec<Operand>, SiteId),
    /// Fails unless the whole subgroup is here, and has the same operands.
    Cooperate(Vec<Operand>, SiteId),
    Subgroup(Collective),
    Image(ImageStep),
    Trace(TraceStep),
}

/// Its result's slot lies above those of its operands.
pub(crate) struct Compute {
    pub kernel: Kernel,
    /// Those past `arity` repeat the first.
    pub operands: [Operand; 3],
    pub arity: usize,
    /// In the library, those of the program's `call_arguments` that its call has used so far.
    pub call_arguments: std::ops::Range<usize>,
    pub result: Slot,
    pub site: SiteId,
}

#[derive(Clone, Copy)]
pub(crate) enum Input {
    /// With an axis.
    Builtin(Builtin, usize),
    Spec(u32),
    Len(MemoryId),
}

pub(crate) struct Report {
    pub message: u32,
    pub values: Vec<(Operand, Scalar)>,
    pub parameter: Option<String>,
    pub site: SiteId,
}

/// A subgroup's operation on one scalar. A ballot has four results, in a row.
pub(crate) struct Collective {
    pub op: Subgroup,
    pub operands: Vec<Operand>,
    /// What combines two values, and the value that changes none.
    pub combines: Option<(Kernel, u64)>,
    pub result: Slot,
    pub site: SiteId,
}

pub(crate) struct TraceStep {
    pub scene: MemoryId,
    /// The guard, and the ray's scalars.
    pub operands: Vec<Operand>,
    pub results: std::ops::Range<Slot>,
    pub site: SiteId,
}

pub(crate) struct ImageStep {
    pub op: Image,
    pub memory: MemoryId,
    pub ty: ImageType,
    pub sampler: Option<MemoryId>,
    /// The scalars of each argument, from the index in an array of textures on.
    pub operands: Vec<Vec<Operand>>,
    pub results: std::ops::Range<Slot>,
    pub site: SiteId,
    /// Its index in `accesses`, if the image may have races.
    pub access: Option<u32>,
}

impl Program {
    /// From what the compiler has embedded.
    pub fn decode(bytes: &[u8]) -> Self {
        std::thread::scope(|scope| {
            let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
            let thread = builder.spawn_scoped(scope, || Self::new(&Simulation::decode(bytes)));
            thread.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    pub fn new(simulation: &Simulation) -> Self {
        control::translate(simulation)
    }

    pub(crate) fn site(&self, id: SiteId) -> &Site {
        &self.sites[id.0 as usize]
    }

    pub(crate) fn region(&self, id: MemoryId) -> &Region {
        &self.regions[id.0 as usize]
    }

    pub(crate) fn place(&self, id: SiteId) -> Place<'_> {
        let Site { file, line, column, .. } = *self.site(id);
        Place { file: file.map_or("<library>", |index| &self.files[index]), line, column }
    }

    /// The calls that lead to a site, from the last to the entry point's own. `running` are those of the functions that
    /// were not inlined, from the first.
    pub(crate) fn calls_to(&self, mut id: SiteId, mut running: &[CallId]) -> Vec<(&str, Place<'_>)> {
        let mut calls = Vec::new();
        loop {
            let call = match (self.site(id).caller, running) {
                (Caller::Call(call), _) => call,
                (Caller::Outlined(_), [outer @ .., call]) => {
                    running = outer;
                    *call
                }
                (Caller::Host | Caller::Outlined(_), _) => return calls,
            };
            let (callee, site) = &self.calls[&call];
            calls.push((callee.as_str(), self.place(*site)));
            id = *site;
        }
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
