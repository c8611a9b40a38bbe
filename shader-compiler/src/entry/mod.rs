//! Compiles an entry point: reads its options and its signature, and drives the passes and the emitter.

mod checks;
mod contract;
mod describe;
mod each;
mod handles;
mod instance;
mod meshes;
mod options;
mod parts;
mod pipeline;
mod ports;
mod signature;
mod sources;
mod spec;

use std::cell::Cell;

use shader_abi::{GridFit, ParamKind, TwinVariant, VariantKind, stage};
use shader_ir::interface::PortKind;
use shader_ir::passes::twin::{Plan, Reporting};
use shader_ir::{Module, Scalar};

use self::checks::{check_barriers, check_stage};
use self::options::{Options, Zeroing};
use self::pipeline::{Pipeline, Twins};
use self::signature::Signature;
use crate::diagnostic::{Error, Result};
use crate::emit::{Floats, Settings, SourceMap, SpecConstant, emit, least_version};
use crate::infer::Session;
use crate::infer::ty::{Args, Ty};
use crate::lower::{Lowering, SizeWidth};
use crate::parse::ast::{Attribute, Generic, Item, ItemId};
use crate::specialize::size_width::with_fitting_size;
use crate::specialize::{Merging, Specializer};
use crate::{Emitted, Entry, ParamKinds, Simulation, Twin};

pub use self::instance::named_by;

/// Which of an entry point's instances to compile.
pub enum Instances {
    /// Each that it lists, or the only one of a function that is not generic.
    Listed,
    /// One of those, unless there are fewer.
    #[cfg_attr(not(feature = "reload"), expect(dead_code))]
    Nth(usize),
    /// The one with these generic arguments.
    Given(Args),
}

pub fn compile(
    session: &mut Session,
    root: ItemId,
    written: &[Attribute],
    which: Instances,
) -> Result<Vec<Entry>, Vec<Error>> {
    let instances = match which {
        Instances::Listed => Options::listed(session, root, written),
        Instances::Nth(index) => {
            Options::listed(session, root, written).map(|all| all.into_iter().skip(index).take(1).collect())
        }
        Instances::Given(args) => Options::parse(session, root, written, Some(args)).map(|options| vec![options]),
    };
    let mut entries = Vec::new();
    for options in &instances.map_err(|error| vec![*error])? {
        session.program.map.reads.shows_source |= options.debug_info;
        let compile = |cx: &mut Lowering| {
            compile_instance(cx, root, options).map_err(|mut errors| {
                errors.iter_mut().for_each(|error| cx.add_calls(error));
                errors
            })
        };
        // The shader may have named another glam since it was first asked about.
        entries.push(loop {
            let entry = with_fitting_size(session, options.floats == Floats::Fast, compile);
            if session.program.map.glam_answers_hold() {
                break entry?;
            }
        });
    }
    Ok(entries)
}

/// For each instance, the kinds of its parameters. If it lists none, they are those of one with numbers for arguments.
pub fn param_kinds(session: &mut Session, root: ItemId, written: &[Attribute]) -> Option<Vec<ParamKinds>> {
    let mut instances = Options::listed(session, root, written).ok()?;
    if instances.is_empty() {
        let stand_in = |param: &Generic| if param.constant.is_some() { Ty::Number(1) } else { Ty::Scalar(Scalar::U32) };
        let args = session.program.item(root).generics.iter().map(|param| stand_in(param)).collect();
        instances.push(Options { args, ..Options::parse(session, root, written, None).ok()? });
    }
    let mut cx = Lowering::new(session, false, SizeWidth::Narrow);
    let kinds = |options| {
        let mut signature = Signature::new(&mut cx, root, options);
        // The errors come again when it is compiled.
        _ = signature.read();
        signature.kinds
    };
    Some(instances.iter().map(kinds).collect())
}

/// What an instance's modules are made with, apart from its code.
struct Frame<'f> {
    options: &'f Options,
    pipeline: &'f Pipeline<'f>,
    parameters_binding: Option<shader_ir::Binding>,
    spec_constants: Vec<SpecConstant>,
    grid_fit: GridFit,
    simulation: Option<&'static Simulation>,
}

fn compile_instance(cx: &mut Lowering, root: ItemId, options: &Options) -> Result<Entry, Vec<Error>> {
    let (item, args) = (cx.session.program.item(root), &options.args);
    let one = |error: Box<Error>| vec![*error.at_user(item.span)];
    let mut signature = Signature::new(cx, root, options);
    signature.read()?;
    let contract = if cfg!(feature = "reload") { signature.contract().map_err(one)? } else { Vec::new() };
    #[cfg(feature = "simulator")]
    let held_types = std::mem::take(&mut signature.held_types);
    let Signature { interface, memories, arguments, parameters_binding, grid, kinds, layouts, specs, mesh, .. } =
        signature;
    let grid_fit = Cell::new(if grid.is_some() { GridFit::Exact } else { GridFit::RoundedUp });

    let id = cx.item(root, args.clone());
    let pipeline = Pipeline::new(file_name(cx, &item, args), options);
    let specialize_with = |cx: &mut Lowering, bounds, merging, inlines_loops| {
        let mut specializer = Specializer::new(cx, bounds, item.span);
        (specializer.merging, specializer.inlines_loops) = (merging, inlines_loops);
        specializer.ir.module.interface = interface.clone();
        specializer.ir.module.memories = memories.clone();
        specializer.entry_point(id, &arguments, grid.map(|grid| (grid, grid_fit.get())))
    };
    let mut specialize = |merging, inlines_loops| {
        let (mut module, discard) = specialize_with(cx, options.bounds, merging, inlines_loops).map_err(one)?;
        pipeline.finished("specialize", &module).map_err(one)?;
        pipeline.finish_outputs(&mut module, mesh).map_err(one)?;
        cx.sizes.follow(&module);
        check_stage(&module, discard, cx.asks_workgroup_size)?;
        let silent = pipeline.optimize(&module, Reporting::Silent).map_err(one)?;
        Ok::<_, Vec<Error>>((module, silent))
    };
    let (mut module, mut silent) = specialize(Merging::Late, false)?;
    if grid.is_some() && silent.has_barriers() {
        grid_fit.set(GridFit::WholeWorkgroups);
        (module, silent) = specialize(Merging::Late, false)?;
    }
    // A quad can be held only in the entry point's own loops. A shader that is too large for that stays as it is.
    let has_calls_to_loops = module.functions.iter().rev().skip(1).any(|callee| callee.body.any_loop(|_| true));
    if has_calls_to_loops && silent.any(|inst| inst.op.needs_quad()) {
        (module, silent) = specialize(Merging::Late, true).unwrap_or((module, silent));
    }
    // Paths that are merged late can go to a barrier separately, and then hide that all of them get there.
    let merging = if check_barriers(&silent).is_ok() { Merging::Late } else { Merging::AsWritten };
    if merging == Merging::AsWritten {
        (module, silent) = specialize(merging, false)?;
        check_barriers(&silent).map_err(one)?;
    }
    let simulation = match module.interface.stage {
        #[cfg(feature = "simulator")]
        shader_abi::Stage::Compute => {
            use crate::specialize::Bounds;
            // Only its checks show an index that is past a part of a buffer. If they make the shader too large, the
            // simulator still finds one that is past the whole.
            let is_unchecked = options.bounds == Bounds::Unchecked && options.report;
            let checked = is_unchecked.then(|| specialize_with(cx, Bounds::Skip, merging, false).ok()).flatten();
            let simulated = checked.map_or_else(|| module.clone(), |(checked, _)| checked);
            Some(&*Box::leak(Box::new(describe::simulation(cx, &held_types, options, simulated).map_err(one)?)))
        }
        _ => None,
    };
    let runs_on_cpu = !needs_other_invocations(&module) && cx.asks_workgroup_size.is_none();
    let (spec_constants, grid_fit) = (spec::numbered(&specs), grid_fit.get());
    let frame = Frame { options, pipeline: &pipeline, parameters_binding, spec_constants, grid_fit, simulation };
    let (spirv, twin) = modules(cx, frame, [module, silent]).map_err(one)?;
    Ok(Entry { spirv, twin, runs_on_cpu, kinds, layouts, contract })
}

/// An instance's path and arguments, as a part of a file's name.
fn file_name(cx: &Lowering, item: &Item, args: &Args) -> String {
    let module = item.scope.map(|scope| cx.session.program.map.module_path(scope));
    let parts: Vec<_> =
        module.into_iter().chain([item.name.to_string()]).chain(args.iter().map(|it| cx.session.show(it))).collect();
    let width = if cx.size_width == SizeWidth::Host { "-wide" } else { "" };
    (parts.join("-") + width).replace("::", "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "_")
}

/// Writes an entry point's modules, from what the specializer made and from that without its panics and prints.
fn modules(cx: &Lowering, frame: Frame, [module, silent]: [Module; 2]) -> Result<(Emitted, Twin)> {
    let Frame { options, pipeline, parameters_binding, spec_constants, grid_fit, simulation } = frame;
    let sources = options.debug_info.then_some(cx as &dyn SourceMap);
    let has_narrow_integers = !pipeline.widens_portable(&silent);
    let portable = pipeline.portable(silent.clone(), parameters_binding)?;
    let spirv = emit(
        &portable,
        &Settings {
            version: options.version.unwrap_or_else(|| least_version(&portable)),
            push_offset: options.push_range().start,
            spec_constants: &spec_constants,
            capabilities: options.capabilities.as_deref(),
            floats: options.floats,
            initializes_workgroup_memory: options.zeroing == Zeroing::Native,
            slices_fill_words: options.webgpu,
            has_narrow_integers,
            has_narrow_floats: true,
            has_long_integers: !options.webgpu,
            sources,
        },
    )?;

    let mut prepared = match options.report {
        true => pipeline.prepare(pipeline.optimize(&module, Reporting::Reports)?, Reporting::Reports)?,
        false => pipeline.prepare(silent.clone(), Reporting::Silent)?,
    };
    let plan = Plan::new(&prepared.module, prepared.reporting);
    let proof = pipeline.prove(&mut prepared)?;
    let early_tests = describe::early_tests(&module, options.report);
    let Twins { plain, variants, origins } = pipeline.twin(prepared, &plan)?;

    // On some devices only a compute shader can store, and so report.
    let mut silent_twins = None;
    if plan.report.is_some() && module.interface.workgroup().is_none() {
        silent_twins = Some(pipeline.twin(pipeline.prepare(silent, Reporting::Silent)?, &plan)?);
    }
    let variant = |kind, twin: &Module| {
        let settings = twin_settings(options, (kind, twin), sources);
        let words = emit(twin, &settings)?;
        let silent_words = silent_twins.as_ref().map(|twins| emit(twins.of(kind), &settings)).transpose()?;
        let workgroup_bytes = twin.workgroup_bytes().min(u32::MAX.into()) as u32;
        Ok(TwinVariant { kind, nesting: words.nesting, words, silent_words, workgroup_bytes })
    };
    let own = variant(VariantKind::Plain, &plain)?;
    let variants = variants.iter().map(|(kind, twin)| variant(*kind, twin)).collect::<Result<_>>()?;

    let twin = describe::Describer {
        cx,
        module: &plain,
        plan: &plan,
        origins: &origins,
        proof: &proof,
        early_tests,
        grid_fit,
        simulation,
    };
    Ok((spirv, twin.twin(describe::layout(&portable, options, &spec_constants), own, variants)))
}

/// The runtime checks a twin's capabilities against the device, and removes what keeps floats exact if it must.
fn twin_settings<'s>(
    options: &Options,
    (kind, twin): (VariantKind, &Module),
    sources: Option<&'s dyn SourceMap>,
) -> Settings<'s> {
    Settings {
        version: least_version(twin),
        push_offset: stage::twin_push_constants(options.stage).start,
        spec_constants: &[],
        capabilities: None,
        floats: if options.floats == Floats::Fast { Floats::Fast } else { Floats::Exact },
        initializes_workgroup_memory: false,
        slices_fill_words: true,
        has_narrow_integers: kind != VariantKind::WordIntegers,
        has_narrow_floats: kind != VariantKind::WordIntegers,
        has_long_integers: kind != VariantKind::WordIntegers,
        sources,
    }
}

fn needs_other_invocations(module: &Module) -> bool {
    let is_of_subgroup = |kind: &PortKind| matches!(kind, PortKind::Builtin(builtin) if builtin.is_of_subgroup());
    module.interface.params.iter().any(|param| param.kind == ParamKind::Workgroup)
        || module.interface.inputs.iter().any(|input| is_of_subgroup(&input.kind))
        || module.any(|inst| inst.op.is_collective() && !inst.op.needs_quad())
}
