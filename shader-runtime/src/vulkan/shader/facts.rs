//! Finds what holds of one dispatch or draw, which chooses among the pipelines of its twins.

use shader_abi::proof::{Fact, Facts, Interval};
use shader_abi::{Stage, stage};

use super::bindings::first_in_window;
use super::{ArgKind, Call, Pipeline};
use crate::twin::{GridFit, Proof, ProofInput};
use crate::vulkan::driver::Context;
use crate::vulkan::queue::{Hazards, ResourceId};

/// What is known of a command, apart from its arguments.
#[derive(Clone, Copy, Default)]
pub struct Launch<'a> {
    /// By axis, as [`ProofInput::Least`] has it.
    pub least: [u32; 3],
    pub most: [u32; 3],
    pub is_split: bool,
    /// The images that it draws to.
    pub attachments: &'a [ResourceId],
    /// Whether it may write a depth or a stencil.
    pub writes_depth: bool,
    /// The layers that a vertex shader can choose among.
    pub layers: u32,
    /// Whether the axes are those of a task shader, which decides on the mesh shader's.
    pub has_tasks: bool,
    /// The pipeline of an earlier command with the same twins and the same fixed state.
    pub earlier: Option<&'a Pipeline>,
}

/// All that a call's facts follow from.
#[derive(Clone, Default)]
pub struct Premises {
    /// Those that take no proof. Here [`Fact::Quiet`] says only that no earlier work can stop it.
    given: Facts,
    inputs: Vec<u64>,
    /// Whether an input may change before it is copied for the device.
    are_unsteady: bool,
}

impl PartialEq for Premises {
    /// Comparing the vectors would call `memcmp`, which can take longer over two empty ones than a whole dispatch.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.given == other.given && self.are_unsteady == other.are_unsteady && self.inputs.iter().eq(&other.inputs)
    }
}

impl Premises {
    #[inline]
    pub fn read(&mut self, context: &Context, hazards: &Hazards, call: Call<'_>, launch: &Launch<'_>) {
        self.inputs.clear();
        self.are_unsteady = false;
        self.given = Facts::default();
        let Some(proof) = &call.twin.proof else { return };
        let has_offsets = call.args.iter().any(|arg| match arg.0 {
            ArgKind::Slice { span, .. } => first_in_window(context, span) != 0,
            _ => false,
        });
        let may_be_stopped = proof.polls && uses_doubtful(hazards, call, launch);
        self.given = (self.given.with(Fact::NoOffsets, !has_offsets))
            .with(Fact::WholeGrid, !launch.is_split)
            .with(Fact::OneRow, call.twin.grid_fit != GridFit::RoundedUp && launch.most[1..] == [1, 1])
            .with(Fact::Quiet, !may_be_stopped);
        let (least, most) = match launch.has_tasks && call.twin.layout.stage == Stage::Mesh {
            true => ([1; 3], [stage::MOST_MESH_WORKGROUPS, 1, 1]),
            false => (launch.least, launch.most),
        };
        for input in proof.inputs {
            let number = match (*input, call.args) {
                (ProofInput::Least(axis), _) => least[axis as usize].into(),
                (ProofInput::Most(axis), _) => most[axis as usize].into(),
                (ProofInput::Len(argument), args) if let ArgKind::Slice { span, .. } = args[argument as usize].0 => {
                    span.len as u64
                }
                (ProofInput::Len(argument), args) if let ArgKind::NoSlice = args[argument as usize].0 => 0,
                (ProofInput::Number { argument, offset, bytes }, args)
                    if let ArgKind::Value(value) = args[argument as usize].0 =>
                {
                    // SAFETY: the twin is true to its description, so a number lies there, outside any enum.
                    let number = unsafe { value.number(offset as usize, bytes as usize) };
                    self.are_unsteady |= number.is_none();
                    number.unwrap_or(0)
                }
                _ => panic!("an argument of shader {} is not of its parameter's kind", call.name()),
            };
            self.inputs.push(number);
        }
    }

    /// `intervals` is room to work in.
    pub fn conclude(&self, proof: &Proof, intervals: &mut Vec<Interval>) -> Facts {
        intervals.resize(proof.steps.len().max(intervals.len()), Interval::EMPTY);
        let mut facts = Facts::default();
        let mut is_quiet = proof.is_complete && self.given.has(Fact::Quiet);
        for (goal, is_reached) in (0..).zip(proof.run(&self.inputs, intervals)) {
            let is_reached = is_reached && !self.are_unsteady;
            facts = facts.with(Fact::Goal(goal), is_reached);
            is_quiet &= is_reached;
        }
        let given = [Fact::NoOffsets, Fact::WholeGrid, Fact::OneRow].into_iter();
        given.fold(facts, |facts, fact| facts.with(fact, self.given.has(fact))).with(Fact::Quiet, is_quiet)
    }
}

fn uses_doubtful(hazards: &Hazards, call: Call<'_>, launch: &Launch<'_>) -> bool {
    let is_doubtful = |id: ResourceId| hazards[id].is_doubtful;
    launch.attachments.iter().copied().any(is_doubtful)
        || call.args.iter().any(|arg| match arg.0 {
            ArgKind::Slice { span, .. } => is_doubtful(span.storage.id),
            ArgKind::Images { list, .. } => list.iter().any(|it| is_doubtful(it.id)),
            ArgKind::Scene(scene) => is_doubtful(scene.id()),
            ArgKind::Value(_)
            | ArgKind::NoSlice
            | ArgKind::Sampler(_)
            | ArgKind::Samplers(_)
            | ArgKind::TooLarge(_) => false,
        })
}
