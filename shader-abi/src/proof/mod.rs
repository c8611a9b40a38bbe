//! What the runtime works out about a dispatch or a draw, so that the driver can drop the code that it doesn't need.
//!
//! Most indices follow from the grid, the slices' lengths and the by-value parameters, which the host knows. For each
//! check the compiler writes a small program over [`Interval`]s that says whether it may fail. For `x[id]` under
//! `if id < n`, that is:
//!
//! ```text
//! id = 0 ..= 64 * workgroups - 1
//! id = at_most(id, n - 1)
//! may_fail = not(less(id, len))
//! ```
//!
//! The runtime runs those programs, and gives the twin each [`Fact`] that holds as a specialization constant.

mod interval;

pub use self::interval::{Interval, Operator};

/// The most goals that one proof has. Further checks share them.
pub const MAX_GOALS: usize = 60;

/// Along this axis of a draw lie the indices of its vertices.
pub const VERTEX_AXIS: u32 = 0;

/// Along this axis of a draw lie the indices of its instances.
pub const INSTANCE_AXIS: u32 = 1;

/// Something that may hold throughout one dispatch, or one stage of a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// Each slice starts at the first element of its binding.
    NoOffsets,
    /// The grid is not split.
    WholeGrid,
    /// The grid has one workgroup along y and z. Only a twin with `#[each]` parameters is told so.
    OneRow,
    /// No check can fail, and nothing that it uses comes from work that may. So no invocation is ever stopped.
    Quiet,
    /// The checks of the goal with this index can't fail.
    Goal(u32),
}

/// A set of facts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts(pub u64);

/// The programs for one twin's checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Proof {
    /// The numbers that the host supplies.
    pub inputs: &'static [Input],
    /// Each gives one interval, and uses only those before it.
    pub steps: &'static [Step],
    /// For each goal, a step whose interval has 1 unless its checks hold.
    pub goals: &'static [u32],
    /// Whether no check can fail once every goal is reached.
    pub is_complete: bool,
    /// Whether its loops look for a reason to stop, unless it is [`Fact::Quiet`].
    pub polls: bool,
}

/// A number that the host knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// The length of the slice that is this argument.
    Len(u32),
    /// An integer or a `bool` inside an argument, read as unsigned.
    Number {
        /// The argument's index.
        argument: u32,
        /// The number's first byte. It is not inside an enum.
        offset: u32,
        /// Its size.
        bytes: u32,
    },
    /// The fewest workgroups that the grid may have along this axis, or a draw's least index.
    Least(u32),
    /// Likewise, the most.
    Most(u32),
}

/// How one interval is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// It is known.
    Constant(Interval),
    /// It is the number at this index in [`Proof::inputs`].
    Input(u32),
    /// It follows from those of two earlier steps.
    Apply(Operator, u32, u32),
}

impl Fact {
    fn bit(self) -> u32 {
        match self {
            Self::NoOffsets => 0,
            Self::WholeGrid => 1,
            Self::Quiet => 2,
            Self::OneRow => 63,
            Self::Goal(index) => 3 + index,
        }
    }

    /// The `SpecId` of the `bool` that says so.
    pub fn spec_id(self) -> u32 {
        2000 + self.bit()
    }
}

impl Facts {
    /// These, and one more if it holds.
    #[inline]
    pub fn with(self, fact: Fact, holds: bool) -> Self {
        Self(self.0 | u64::from(holds) << fact.bit())
    }

    /// Whether this one is among them.
    #[inline]
    pub fn has(self, fact: Fact) -> bool {
        self.0 >> fact.bit() & 1 == 1
    }

    /// Each of them.
    pub fn iter(self) -> impl Iterator<Item = Fact> {
        let goals = (0..MAX_GOALS as u32).map(Fact::Goal);
        let plain = [Fact::NoOffsets, Fact::WholeGrid, Fact::OneRow, Fact::Quiet];
        plain.into_iter().chain(goals).filter(move |fact| self.has(*fact))
    }
}

impl Proof {
    /// Says for each goal whether it is reached. `intervals` has room for each step.
    pub fn run(&self, inputs: &[u64], intervals: &mut [Interval]) -> impl Iterator<Item = bool> {
        for (index, step) in self.steps.iter().enumerate() {
            intervals[index] = match *step {
                Step::Constant(interval) => interval,
                Step::Input(input) => Interval::only(inputs[input as usize].into()),
                Step::Apply(operator, a, b) => operator.apply(intervals[a as usize], intervals[b as usize]),
            };
        }
        self.goals.iter().map(|step| !intervals[*step as usize].contains(1))
    }
}
