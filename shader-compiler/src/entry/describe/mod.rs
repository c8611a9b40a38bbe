//! Describes an entry point's modules in the types of `shader-abi`.
//!
//! Those are made to be constants, so their lists are `'static`. Here they are leaked, and last until rustc ends.

mod layout;
mod report;
#[cfg(feature = "simulator")]
mod simulation;

use shader_abi::layout::Layout;
use shader_abi::{Block, BlockPlace, EarlyTests, GridFit, Param, ParamKind, Stage, Tables, TwinVariant, stage};
use shader_ir::interface::PortKind;
use shader_ir::passes::twin::proof::Proof;
use shader_ir::passes::twin::report::Origins;
use shader_ir::passes::twin::{Place, Plan};
use shader_ir::{ImageType, MemoryKind, Module, Op};

pub use self::layout::layout;
use self::layout::link;
#[cfg(feature = "simulator")]
pub use self::simulation::simulation;
use crate::emit::Emitted;
use crate::lower::Lowering;
use crate::{Simulation, Twin, hash};

pub struct Describer<'d> {
    pub cx: &'d Lowering<'d>,
    /// The twin, after all passes.
    pub module: &'d Module,
    pub plan: &'d Plan,
    pub origins: &'d Origins,
    pub proof: &'d Proof,
    pub early_tests: EarlyTests,
    pub grid_fit: GridFit,
    pub simulation: Option<&'static Simulation>,
}

fn list<T>(items: impl IntoIterator<Item = T>) -> &'static [T] {
    Vec::from_iter(items).leak()
}

fn text(text: &str) -> &'static str {
    text.to_owned().leak()
}

impl Describer<'_> {
    pub fn twin(&self, layout: Layout, own: TwinVariant<Emitted>, variants: Vec<TwinVariant<Emitted>>) -> Twin {
        let TwinVariant { kind: _, words, silent_words, workgroup_bytes, nesting } = own;
        let interface = &self.module.interface;
        let plan = self.plan;
        let tables =
            plan.tables.as_ref().map(|it| Tables { binding: it.binding, contents: list(it.contents(self.module)) });
        let twin = Twin {
            layout,
            id: 0,
            nesting,
            words,
            silent_words,
            variants: list(variants),
            workgroup_size: interface.workgroup_size,
            grid_fit: self.grid_fit,
            workgroup_bytes,
            link: link(self.module),
            params: list((0..interface.params.len()).filter_map(|index| self.param(index))),
            block: self.block(),
            report: plan.report.as_ref().map(|report| self.report(report)),
            tables,
            proof: Some(self.proof()),
            early_tests: self.early_tests,
            simulation: self.simulation,
            recipe: None,
        };
        let half = |seed: u8| u128::from(hash((seed, &twin)));
        Twin { id: half(0) << 64 | half(1), ..twin }
    }

    /// `None` if the host passes nothing for it.
    fn param(&self, index: usize) -> Option<Param> {
        let (param, Place { binding, field }) = (&self.module.interface.params[index], self.plan.params[index]);
        let spec_id = (param.kind == ParamKind::Spec).then(|| self.module.interface.spec_id(index));
        // The runtime reads neither number of a kind that has none.
        param.kind.has_argument().then(|| Param {
            name: text(&param.name),
            kind: param.kind,
            portion: param.portion,
            size: param.layout.as_ref().map(|layout| layout.size),
            binding: binding.or(spec_id).unwrap_or(0),
            count: param.memory.map_or(1, |id| descriptor_count(self.module.memory(id).kind)),
            offset: field.map_or(0, |field| self.plan.offset(field)),
        })
    }

    fn proof(&self) -> shader_abi::proof::Proof {
        let Proof { inputs, steps, goals, is_complete, polls } = self.proof;
        shader_abi::proof::Proof {
            inputs: list(inputs.iter().copied()),
            steps: list(steps.iter().copied()),
            goals: list(goals.iter().copied()),
            is_complete: *is_complete,
            polls: *polls,
        }
    }

    fn block(&self) -> Block {
        let plan = self.plan;
        Block {
            size: plan.size,
            place: match plan.block_binding {
                Some(binding) => BlockPlace::Uniform { binding },
                None => BlockPlace::Push { offset: stage::twin_push_constants(self.module.interface.stage).start },
            },
            base_workgroup: plan.base_workgroup.map(|field| plan.offset(field)),
            total_workgroups: plan.total_workgroups.map(|field| plan.offset(field)),
        }
    }
}

fn descriptor_count(kind: MemoryKind) -> u32 {
    match kind {
        MemoryKind::Image(ImageType { count: Some(count), .. }) | MemoryKind::Sampler(Some(count)) => count,
        _ => 1,
    }
}

/// `module` has the shader's own code, and nothing of the twin's.
pub fn early_tests(module: &Module, keeps_prints: bool) -> EarlyTests {
    let interface = &module.interface;
    let has_effects = interface.params.iter().any(|param| param.kind.is_written())
        || keeps_prints && module.any(|inst| matches!(inst.op, Op::Print(_)));
    let changes_tests = interface.outputs.iter().any(|port| matches!(port.kind, PortKind::Builtin(_)));
    if interface.stage != Stage::Fragment || has_effects || changes_tests {
        EarlyTests::Never
    } else if module.entry().body.discards() {
        EarlyTests::UnlessDepthIsWritten
    } else {
        EarlyTests::Always
    }
}
