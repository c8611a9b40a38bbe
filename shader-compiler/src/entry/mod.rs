//! Compiles an entry point: reads its options and its signature, and drives the passes and the emitter.

mod describe;
pub mod interface;
pub mod options;
mod pipeline;
mod ports;
mod signature;
mod tables;
pub mod twin;
mod variation;

use shader_ir::{Barrier, Image, Module, Op};

use self::interface::{ParamKind, PortKind};
use self::options::{Floats, Options};
use self::pipeline::{Pipeline, Purpose, Reporting};
use self::signature::Signature;
use self::twin::Twin;
use crate::diagnostic::{Error, Result, Span};
use crate::emit::{self, Job};
use crate::infer::Session;
use crate::infer::ty::Args;
use crate::lower::{Lowering, SizeWidth};
use crate::parse::ast::{Attribute, Item, ItemId};
use crate::specialize::size_width::with_fitting_size;
use crate::specialize::{Merging, Specializer};
use crate::{Entry, Roles, Stage};

pub fn compile(session: &mut Session, root: ItemId, written: &[Attribute]) -> Result<Vec<Entry>, Vec<Error>> {
    let options = Options::parse(session, root, written).map_err(|error| vec![*error])?;
    let mut entries = Vec::new();
    for args in &options.instances {
        let compile = |cx: &mut Lowering| {
            instance(cx, root, args, &options).map_err(|mut errors| {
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

/// For each instance, the roles of its parameters.
pub fn roles(session: &mut Session, root: ItemId, written: &[Attribute]) -> Option<Vec<Roles>> {
    let options = Options::parse(session, root, written).ok()?;
    let mut cx = Lowering::new(session, false, SizeWidth::Narrow);
    let roles = |args| {
        let mut signature = Signature::new(&mut cx, &options);
        // The errors come again when it is compiled.
        _ = signature.read(root, args);
        signature.roles
    };
    Some(options.instances.iter().map(roles).collect())
}

fn instance(cx: &mut Lowering, root: ItemId, args: &Args, options: &Options) -> Result<Entry, Vec<Error>> {
    let item = cx.session.program.item(root);
    let one = |error: Box<Error>| vec![*error.at_user(item.span)];
    let mut signature = Signature::new(cx, options);
    signature.read(root, args)?;
    let Signature { interface, memories, arguments, roles, .. } = signature;

    let id = cx.item(root, args.clone());
    let pipeline = Pipeline::new(file_name(cx, &item, args), &interface, options);
    let mut specialize = |merging, inlines_loops| {
        let mut specializer = Specializer::new(cx, options.bounds, item.span);
        (specializer.merging, specializer.inlines_loops) = (merging, inlines_loops);
        specializer.ir.module.memories = memories.clone();
        let (module, discard) = specializer.entry_point(id, &arguments).map_err(one)?;
        pipeline.finished("specialize", &module).map_err(one)?;
        cx.sizes.follow(&module);
        check_stage(&module, options.stage, discard)?;
        let silent = pipeline.optimize(&module, Reporting::Silent).map_err(one)?;
        Ok::<_, Vec<Error>>((module, silent))
    };
    let (mut module, mut silent) = specialize(Merging::Late, false)?;
    // A quad can be held only in the entry point's own loops. A shader that is too large for that stays as it is.
    let has_calls_to_loops = module.functions.iter().rev().skip(1).any(|callee| callee.body.any_loop(|_| true));
    if has_calls_to_loops && silent.any(|inst| inst.op.needs_quad()) {
        (module, silent) = specialize(Merging::Late, true).unwrap_or((module, silent));
    }
    // Paths that are merged late can go to a barrier separately, and then hide that all of them get there.
    if pipeline.check_barriers(&silent).is_err() {
        (module, silent) = specialize(Merging::AsWritten, false)?;
        pipeline.check_barriers(&silent).map_err(one)?;
    }
    modules(cx, &module, silent, &pipeline, roles).map_err(one)
}

/// An instance's path and arguments, as a part of a file's name.
fn file_name(cx: &Lowering, item: &Item, args: &Args) -> String {
    let module = item.scope.map(|scope| cx.session.program.map.module_path(scope));
    let parts: Vec<_> =
        module.into_iter().chain([item.name.to_string()]).chain(args.iter().map(|it| cx.session.show(it))).collect();
    parts.join("-").replace("::", "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "_")
}

/// Refuses what only another stage can do.
fn check_stage(module: &Module, stage: Stage, discard: Option<Span>) -> Result<(), Vec<Error>> {
    let mut errors = Vec::new();
    let mut only =
        |allowed, span, message: &str| errors.extend((stage != allowed).then(|| *Error::shader(span, message)));
    discard
        .into_iter()
        .for_each(|span| only(Stage::Fragment, span, "only a fragment shader can `discard`; `return` instead"));
    module.visit(&mut |inst| match inst.op {
        Op::Derivative(_) => {
            only(Stage::Fragment, inst.span, "only a fragment shader has derivatives; compute the difference yourself")
        }
        Op::Image(Image::Sample | Image::SampleBias, ..) => {
            only(Stage::Fragment, inst.span, "only a fragment shader can choose a mipmap level; call `sample_level`");
        }
        Op::Barrier(Barrier::Workgroup | Barrier::Storage) => {
            only(Stage::Compute, inst.span, "only a compute shader has workgroups to wait for; remove this barrier");
        }
        _ => {}
    });
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// `silent` is `module`, optimized without its panics and prints.
fn modules(cx: &Lowering, module: &Module, silent: Module, pipeline: &Pipeline, roles: Roles) -> Result<Entry> {
    let Pipeline { interface, options, .. } = *pipeline;
    let for_twin = |module, reporting| pipeline.for_device(module, Purpose::Twin(reporting));
    // Nothing but its quads sets a silent twin apart from the portable module.
    let with_quads =
        silent.any(|inst| inst.op.needs_quad()).then(|| for_twin(silent.clone(), Reporting::Silent)).transpose()?;
    let silent = pipeline.for_device(silent, Purpose::Portable)?;
    let reached: Vec<_> = cx.reached_items().collect();
    let job = Job {
        program: &cx.session.program,
        reached: &reached,
        module: &silent.0,
        interface,
        options,
        twin: None,
        reports: false,
        has_barriers: pipeline.has_barriers(&silent.0),
        uniformity: &silent.1,
    };
    let portable = emit::emit(&job)?;

    let reporting = || for_twin(pipeline.optimize(module, Reporting::Reports)?, Reporting::Reports);
    let reporting = options.report.then(reporting).transpose()?;
    let silent = with_quads.as_ref().unwrap_or(&silent);
    let (twin_module, uniformity) = reporting.as_ref().unwrap_or(silent);
    let plan = Twin::plan(interface, options.stage, twin_module, options.report);
    let job = Job { twin: Some(&plan), module: &silent.0, uniformity: &silent.1, ..job };
    let twin = emit::emit(&Job { module: twin_module, reports: plan.report.is_some(), uniformity, ..job })?;
    let silent_twin =
        (plan.report.is_some() && options.stage != Stage::Compute).then(|| emit::emit(&job)).transpose()?;

    let mut needs_gpu = interface.params.iter().any(|param| param.kind == ParamKind::Workgroup)
        || interface
            .inputs
            .iter()
            .any(|input| matches!(input.kind, PortKind::Builtin(builtin) if builtin.is_of_subgroup()));
    module.visit(&mut |inst| needs_gpu |= matches!(inst.op, Op::Barrier(_) | Op::Subgroup(_)));
    let facts =
        describe::Facts { job, plan: &plan, module: twin_module, strings: &cx.strings, runs_on_cpu: !needs_gpu };
    let description = facts.compiled(&portable, &twin, silent_twin.as_ref());
    Ok(Entry { spirv: portable.words, twin: twin.words, description, roles })
}
