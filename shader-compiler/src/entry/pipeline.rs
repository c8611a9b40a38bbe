//! The order of the passes. With the feature `verify`, the module is checked after each. The variable `SHADER_DUMP_IR`
//! names a folder, to which it is then written as text.

use std::cell::Cell;
use std::path::PathBuf;

use shader_abi::{ParamKind, Portion, Stage, VariantKind};
use shader_ir::interface::{Builtin, PortKind};
use shader_ir::passes::emulation::{Width, long, narrow, rounding};
use shader_ir::passes::guards::{self, FailedLoad};
use shader_ir::passes::quirks::floats::Hider;
use shader_ir::passes::quirks::{Drivers, lavapipe, mesa, swiftshader, wgpu};
use shader_ir::passes::twin::proof::{self, Proof};
use shader_ir::passes::twin::report::{self, Origins};
use shader_ir::passes::twin::{self, Plan, Reporting, Twin};
use shader_ir::passes::uniformity::Uniformity;
use shader_ir::passes::*;
use shader_ir::{Binding, MemoryId, MemoryKind, Module, Span, verify};

use shader_spirv::SpirVCapability;

use super::options::{Options, Zeroing};
use crate::diagnostic::{Error, Result};
use crate::emit::{Floats, MAX_CONSTITUENTS};
use crate::specialize::Bounds;

/// Takes the modules of one entry point through the passes.
pub struct Pipeline<'p> {
    options: &'p Options,
    /// Where the dumps go, and how their names start.
    dump: Option<(PathBuf, String)>,
    passes_run: Cell<u32>,
}

/// A module that is ready to become a twin, and what varies within its workgroups.
pub struct Prepared {
    pub module: Module,
    pub reporting: Reporting,
    workgroup: Uniformity,
}

/// A twin for each kind of device, and what they can say.
pub struct Twins {
    pub plain: Module,
    pub variants: Vec<(VariantKind, Module)>,
    pub origins: Origins,
}

impl Twins {
    /// A variant, or the plain module where that needs no change.
    pub fn of(&self, kind: VariantKind) -> &Module {
        self.variants.iter().find(|(known, _)| *known == kind).map_or(&self.plain, |(_, module)| module)
    }
}

impl<'p> Pipeline<'p> {
    pub fn new(name: String, options: &'p Options) -> Self {
        let dump =
            std::env::var_os("SHADER_DUMP_IR").filter(|folder| !folder.is_empty()).map(|folder| (folder.into(), name));
        Self { options, dump, passes_run: Cell::new(0) }
    }

    /// Adds to what the specializer has made the checks of its outputs, and what a task or a mesh shader ends with.
    pub fn finish_outputs(&self, ir: &mut Module, mesh: Option<(MemoryId, Span)>) -> Result<()> {
        match (ir.interface.stage, mesh) {
            (_, Some((memory, span))) => self.run("hand_over", ir, |ir| meshes::hand_over(ir, memory, span)),
            (Stage::Task, _) => self.run("launch", ir, meshes::launch),
            (Stage::Vertex, _) => self.run("check_outputs", ir, outputs::check),
            _ => Ok(()),
        }
    }

    /// Whether the portable module holds narrow integers in words, as wgpu needs. Unless the shader asks for that, it
    /// must change nothing that an engine can see, and make no store slower.
    pub fn widens_portable(&self, module: &Module) -> bool {
        let shows_width = |param: &shader_ir::interface::Param| {
            let has_narrow = |ty: &shader_ir::Type| ty.any_lane(&|lane| Width::Narrow.has(lane));
            match param.kind {
                ParamKind::Spec => {
                    param.layout().size != 4
                        && param.layout().kind != shader_ir::layout::Kind::Scalar(shader_ir::Scalar::Bool)
                }
                ParamKind::Workgroup => has_narrow(&module.memory(param.memory()).ty),
                ParamKind::Slice(_) if !param.kind.is_vertex_buffer() => {
                    !param.layout().size.is_multiple_of(4)
                        || param.kind.is_written() && has_narrow(&module.memory(param.memory()).ty)
                }
                _ => false,
            }
        };
        let is_unseen = self.options.capabilities.is_none() && !module.interface.params.iter().any(shows_width);
        (self.options.webgpu || is_unseen) && !module.has_matrices()
    }

    pub fn optimize(&self, module: &Module, reporting: Reporting) -> Result<Module> {
        let mut module = module.clone();
        if reporting == Reporting::Silent {
            self.run("silence", &mut module, silence::drop_reports)?;
        }
        self.run("dead_code", &mut module, dead_code::eliminate)?;
        self.run("if_conversion", &mut module, if_conversion::convert)?;
        self.run("counters", &mut module, counters::merge)?;
        self.run("loop_tests", &mut module, loop_tests::put_first)?;
        self.run("payloads", &mut module, payloads::hoist)?;
        if module.memories.iter().any(|memory| memory.kind == MemoryKind::Local) {
            self.run("copies", &mut module, arrays::forward_copies)?;
            self.run("overwritten", &mut module, arrays::drop_overwritten)?;
            self.run("fills", &mut module, arrays::fill_by_loops)?;
        }
        self.run("dead_code", &mut module, dead_code::eliminate)?;
        Ok(module)
    }

    /// Makes the portable module of one that is silent and optimized.
    pub fn portable(&self, mut module: Module, parameters_binding: Option<Binding>) -> Result<Module> {
        let ir = &mut module;
        let widens = self.widens_portable(ir) && Width::Narrow.is_in(ir);
        let may_gain_longs = self.options.floats == Floats::Exact && !Width::Long.is_in(ir);
        let has_portions = ir.interface.params.iter().any(|param| param.portion != Portion::Whole);
        if has_portions && self.options.bounds != Bounds::Unchecked {
            self.run("portions", ir, portions::guard)?;
        }
        self.for_any_device(ir)?;
        if may_gain_longs && Width::Long.is_in(ir) {
            self.run("split_longs", ir, long::split)?;
        }
        self.keep_quads(ir, false)?;
        self.exchange_bits(ir)?;
        if !self.options.capabilities.iter().flatten().any(|it| *it == SpirVCapability::DotProduct) {
            self.spell_out_dots(ir)?;
        }
        let (fields, _) = ir.interface.value_fields();
        self.run("parameters", ir, |ir| parameters::gather(ir, &fields, parameters_binding))?;
        self.run("widen_loop_tests", ir, |ir| mesa::widen_loop_tests(ir, Drivers::All))?;
        self.run("round_doubles", ir, |ir| lavapipe::round_doubles(ir, Drivers::All))?;
        self.run("branches", ir, branches::share)?;
        self.run("guards", ir, |ir| guards::speculate_loads(ir, FailedLoad::Zero))?;
        let mut zeroed = ir.workgroup_memories();
        match self.options.zeroing {
            Zeroing::Polyfill => {}
            // A payload can't have an initializer.
            Zeroing::Native => zeroed.retain(|memory| ir.interface.payload == Some(*memory)),
            Zeroing::None => zeroed.clear(),
        }
        self.run("zeroing", ir, |ir| zeroing::zero(ir, &zeroed))?;
        if widens {
            self.run("widen_narrow", ir, narrow::widen)?;
        }
        if self.options.webgpu && Width::Long.is_in(ir) && long::can_split(ir) {
            self.run("split_longs", ir, long::split)?;
        }
        // A shader that lists its capabilities may not have the one that this takes.
        if self.options.capabilities.is_none() {
            self.run("elections", ir, wgpu::spell_elections)?;
        }
        self.run("arithmetic", ir, wgpu::spell_arithmetic)?;
        self.run("special_floats", ir, wgpu::spell_special_floats)?;
        Ok(module)
    }

    /// Adds to an optimized module all that a twin's plan depends on.
    pub fn prepare(&self, mut module: Module, reporting: Reporting) -> Result<Prepared> {
        let ir = &mut module;
        if ir.interface.outputs.iter().any(|port| port.kind == PortKind::Builtin(Builtin::Layer)) {
            self.run("confine_layer", ir, outputs::confine_layer)?;
        }
        self.for_any_device(ir)?;
        let workgroup = variation::in_workgroup(ir);
        if reporting == Reporting::Reports {
            self.run("unwinding", ir, |ir| unwinding::unwind(ir, ir.has_barriers().then_some(&workgroup)))?;
        }
        self.keep_quads(ir, true)?;
        Ok(Prepared { module, reporting, workgroup })
    }

    /// Makes its checks depend on what the host can prove.
    pub fn prove(&self, Prepared { module, reporting, .. }: &mut Prepared) -> Result<Proof> {
        self.run("proof", module, |ir| proof::prove(ir, *reporting))
    }

    pub fn twin(&self, Prepared { mut module, reporting, workgroup }: Prepared, plan: &Plan) -> Result<Twins> {
        let ir = &mut module;
        let mut zeroed = if self.options.zeroing == Zeroing::None { Vec::new() } else { ir.workgroup_memories() };
        let twin = self.run("bind", ir, |ir| twin::bind(ir, plan, reporting))?;
        self.avoid_quirks(ir, twin, &workgroup)?;
        self.run("vertices", ir, twin::vertices::pull)?;
        self.run("branches", ir, branches::share)?;
        let failed_load = if twin.report.is_some() { FailedLoad::Anything } else { FailedLoad::Zero };
        self.run("guards", ir, |ir| guards::speculate_loads(ir, failed_load))?;
        let reported = self.run("report", ir, |ir| report::instrument(ir, twin, &workgroup))?;
        zeroed.extend(reported.shared);
        let finish = |mut module| {
            let ir = &mut module;
            self.exchange_bits(ir)?;
            self.run("zeroing", ir, |ir| zeroing::zero(ir, &zeroed))?;
            if ir.interface.has_each() && ir.interface.workgroup_size[1..] == [1, 1] {
                self.run("one_row", ir, twin::grid::offer_one_row)?;
            }
            self.run("grid", ir, |ir| twin::grid::join(ir, twin))?;
            self.run("slices", ir, |ir| twin::slices::offset(ir, twin)).map(|()| module)
        };

        let with_extensions = self.with_extensions(&module)?.map(finish).transpose()?;
        self.spell_out_dots(&mut module)?;
        let plain = finish(module)?;
        let with_word_integers = self.with_word_integers(&plain)?;
        let variants = [(VariantKind::Extensions, with_extensions), (VariantKind::WordIntegers, with_word_integers)];
        let variants = variants.into_iter().filter_map(|(kind, module)| Some((kind, module?))).collect();
        Ok(Twins { plain, variants, origins: reported.origins })
    }

    /// The module with the instructions that only some devices have, if it has a use for any.
    fn with_extensions(&self, module: &Module) -> Result<Option<Module>> {
        // A device's own atomic sum need not keep subnormals, NaNs or the sign of a zero.
        let may_sum = self.options.floats != Floats::Exact && float_atomics::has_sums(module);
        let has_dots = packed_dots::are_in(module);
        if !may_sum && !has_dots {
            return Ok(None);
        }
        let mut module = module.clone();
        let has_sums = may_sum && self.run("float_atomics", &mut module, float_atomics::make_native)?;
        Ok((has_sums || has_dots).then_some(module))
    }

    fn spell_out_dots(&self, ir: &mut Module) -> Result<()> {
        if packed_dots::are_in(ir) { self.run("packed_dots", ir, packed_dots::spell_out) } else { Ok(()) }
    }

    fn exchange_bits(&self, ir: &mut Module) -> Result<()> {
        if float_atomics::has_sums(ir) {
            self.run("exchange_bits", ir, float_atomics::exchange_bits)?;
        }
        Ok(())
    }

    fn with_word_integers(&self, module: &Module) -> Result<Option<Module>> {
        let widens = Width::Narrow.is_in(module);
        let splits = Width::Long.is_in(module) && long::can_split(module);
        // A matrix reads its numbers as they are declared.
        if !widens && !splits || module.has_matrices() {
            return Ok(None);
        }
        let mut module = module.clone();
        if widens {
            self.run("widen_narrow", &mut module, narrow::widen)?;
        }
        if splits {
            self.run("split_longs", &mut module, long::split)?;
        }
        Ok(Some(module))
    }

    fn for_any_device(&self, ir: &mut Module) -> Result<()> {
        self.run("long_tables", ir, |ir| long_tables::split(ir, MAX_CONSTITUENTS))?;
        if ir.interface.stage == Stage::Fragment {
            self.run("helpers", ir, helpers::skip_atomic_loops)?;
        }
        if self.options.floats == Floats::Exact {
            self.run("rounding", ir, rounding::round_correctly)?;
        }
        if self.options.flip_y {
            self.run("flip_y", ir, outputs::flip_y)?;
        }
        if self.options.clamp_depth {
            self.run("clamp_depth", ir, outputs::clamp_depth)?;
        }
        Ok(())
    }

    fn keep_quads(&self, ir: &mut Module, holds_loops: bool) -> Result<()> {
        if ir.any(|inst| inst.op.needs_quad()) {
            self.run("quads", ir, |ir| quads::keep_whole(ir, holds_loops))?;
        }
        Ok(())
    }

    fn avoid_quirks(&self, ir: &mut Module, twin: Twin, workgroup: &Uniformity) -> Result<()> {
        let mut hider = Hider::new(twin);
        self.run("keep_loop_results", ir, |ir| lavapipe::keep_loop_results(ir, twin, workgroup))?;
        if self.options.floats != Floats::Fast {
            self.run("hide_known_floats", ir, |ir| hider.hide_known_floats(ir))?;
            self.run("hide_zero_factors", ir, |ir| hider.hide_zero_factors(ir))?;
            self.run("convert_by_halves", ir, swiftshader::convert_by_halves)?;
            self.run("keep_nans", ir, swiftshader::keep_nans)?;
        }
        self.run("hide_absolute_values", ir, |ir| hider.hide_absolute_values(ir))?;
        self.run("widen_loop_tests", ir, |ir| mesa::widen_loop_tests(ir, Drivers::Faulty))?;
        self.run("round_doubles", ir, |ir| lavapipe::round_doubles(ir, Drivers::Faulty))?;
        self.run("ask_each_texture", ir, swiftshader::ask_each_texture)?;
        self.run("drop_fences", ir, lavapipe::drop_fences)?;
        self.run("stop_padding", ir, |ir| lavapipe::stop_padding(ir, twin))
    }

    fn run<T>(&self, name: &str, module: &mut Module, pass: impl FnOnce(&mut Module) -> T) -> Result<T> {
        let result = pass(module);
        self.finished(name, module).map(|()| result)
    }

    /// Dumps and verifies what a pass has made.
    pub fn finished(&self, pass: &str, module: &Module) -> Result<()> {
        if let Some((folder, start)) = &self.dump {
            if folder.is_relative() {
                let message = "Cargo compiles each crate in its own folder; give `SHADER_DUMP_IR` an absolute path";
                return Err(Error::shader(Span::LIBRARY, message));
            }
            let number = self.passes_run.replace(self.passes_run.get() + 1);
            let path = folder.join(format!("{start}.{number:02}.{pass}.ir"));
            let written = std::fs::create_dir_all(folder).and_then(|()| std::fs::write(&path, module.to_string()));
            let failure =
                |error| format!("`SHADER_DUMP_IR` asks for {}, which can't be written: {error}", path.display());
            written.map_err(|error| Error::shader(Span::LIBRARY, failure(error)))?;
        }
        if cfg!(feature = "verify") {
            verify(module).map_err(|what| Error::bug(Span::LIBRARY, format!("after `{pass}`, {what}")))?;
        }
        Ok(())
    }
}
