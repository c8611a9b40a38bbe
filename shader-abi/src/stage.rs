//! The pipeline stages, and what sets them apart. Users see only the enum, so the rest are not its methods.

use core::ops::Range;

/// A pipeline stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// `#[shader(compute)]`
    Compute,
    /// `#[shader(vertex)]`
    Vertex,
    /// `#[shader(fragment)]`
    Fragment,
    /// `#[shader(task)]`
    Task,
    /// `#[shader(mesh)]`
    Mesh,
}

/// Every stage.
pub const ALL: [Stage; 5] = [Stage::Compute, Stage::Vertex, Stage::Fragment, Stage::Task, Stage::Mesh];

/// The most stages that one command has.
pub const MOST_IN_A_COMMAND: usize = 3;

/// The most workgroups of a mesh shader that one of a task shader may start. Every device that has them takes so many.
pub const MOST_MESH_WORKGROUPS: u32 = 65_535;

/// The `SpecId` by which a twin that chooses a layer is told how many its pass has.
pub const LAYERS_SPEC_ID: u32 = 1500;

/// A choice by stage. Other crates write this in place of a `match`, which would need a default arm there. So a new
/// stage doesn't compile until every choice has an answer for it.
#[expect(missing_docs, reason = "each field is for the stage of its name")]
pub struct ByStage<T> {
    pub compute: T,
    pub vertex: T,
    pub fragment: T,
    pub task: T,
    pub mesh: T,
}

impl<T> ByStage<T> {
    /// The answer for one stage.
    #[inline]
    pub fn of(self, stage: Stage) -> T {
        match stage {
            Stage::Compute => self.compute,
            Stage::Vertex => self.vertex,
            Stage::Fragment => self.fragment,
            Stage::Task => self.task,
            Stage::Mesh => self.mesh,
        }
    }
}

/// Its name in `#[shader(...)]`.
pub fn name(stage: Stage) -> &'static str {
    ByStage { compute: "compute", vertex: "vertex", fragment: "fragment", task: "task", mesh: "mesh" }.of(stage)
}

/// The stage of this name.
pub fn named(text: &str) -> Option<Stage> {
    ALL.into_iter().find(|stage| name(*stage) == text)
}

/// Its bytes of the 128 that every device has for push constants.
pub fn push_constants(stage: Stage) -> Range<u32> {
    ByStage { compute: 0..128, vertex: 0..64, fragment: 64..128, task: 0..0, mesh: 0..64 }.of(stage)
}

/// The same for a twin, in which a vertex shader's matrix must leave room for its buffer's length and its report's place.
pub fn twin_push_constants(stage: Stage) -> Range<u32> {
    ByStage { compute: 0..128, vertex: 0..80, fragment: 80..128, task: 0..0, mesh: 0..80 }.of(stage)
}

/// The set of a portable module's descriptors, unless `#[binding]` names another.
pub fn default_set(stage: Stage) -> u32 {
    ByStage { compute: 0, vertex: 0, fragment: 1, task: 2, mesh: 0 }.of(stage)
}

/// The bindings that a twin may use. The stages of a draw share set 0, so they take turns.
pub fn twin_bindings(stage: Stage) -> impl Iterator<Item = u32> {
    let (first, step) =
        ByStage { compute: (0, 1), vertex: (0, 2), fragment: (1, 2), task: (2, 4), mesh: (0, 4) }.of(stage);
    (first..).step_by(step)
}

/// Whether its invocations come in workgroups.
pub fn has_workgroups(stage: Stage) -> bool {
    ByStage { compute: true, vertex: false, fragment: false, task: true, mesh: true }.of(stage)
}
